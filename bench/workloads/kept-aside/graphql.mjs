// GraphQL parses, validates and runs queries.
import { buildSchema, getIntrospectionQuery, graphqlSync } from 'graphql';

const schema = buildSchema(`
  enum Role { READER WRITER }
  interface Node { id: ID! }
  type Post implements Node { id: ID!, title: String!, likes: Int, author: User! }
  type User implements Node { id: ID!, name: String!, role: Role, posts(first: Int = 3): [Post!]! }
  type Query { users(first: Int!): [User!]! }`);
const list = (length, make) => Array.from({ length }, (_, index) => make(index));
const post = id => ({ id, title: `Post ${id}`, likes: id % 17, author: () => user(id % 50) });
const user = id => ({ id, name: `User ${id}`, role: 'WRITER', posts: ({ first }) => list(first, n => post(id * 10 + n)) });
const rootValue = { users: ({ first }) => list(first, user) };
const query = `query Feed($count: Int!) { users(first: $count) { ...Person posts(first: 5) { id title likes author { ...Person } } } }
  fragment Person on User { __typename id name role }`;
for (const source of [query, getIntrospectionQuery()]) {
  let result;
  for (let round = 0; round < 100; round++) result = graphqlSync({ schema, source, rootValue, variableValues: { count: 60 } });
  workload.report(Object.keys(result.data).join(), JSON.stringify(result));
}
