// A service reads JSON requests, reshapes them, and writes JSON replies.

const random = workload.randomSource();
const newUser = id => ({
  id,
  name: `User "${id}" Müller`,
  active: random(3) > 0,
  score: random(100000) / 100,
  address: random(5) ? { city: `Town ${random(40)}`, position: [random(9000) / 100, random(18000) / 100] } : null,
  roles: ['reader', 'writer', 'admin'].slice(random(3)),
});
const requests = Array.from({ length: 100 }, (_, page) => JSON.stringify({ page, users: Array.from({ length: 60 }, (_, id) => newUser(id)) }));

function reply(request, round) {
  const { page, users } = round % 10 ? JSON.parse(request) : JSON.parse(request, (key, value) => (key === 'score' ? Math.round(value) : value));
  const byCity = {};
  for (const user of users) (byCity[user.address?.city ?? 'nowhere'] ??= []).push(user);
  const cities = Object.entries(byCity).map(([city, people]) => ({ city, people }));
  return JSON.stringify({ page, cities }, null, round % 4 ? undefined : 2);
}

let replies;
for (let round = 0; round < 50; round++) replies = requests.map(request => reply(request, round));
workload.report('replies', replies.join());
