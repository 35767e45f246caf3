// Latin-1 text changes case as it does inside wide text, at any place in a group of characters.

for (let code = 0; code < 256; code++) {
  for (const padding of ['', '1', '1234567', '12345678', 'aB\xe9\xc912345']) {
    const text = padding + String.fromCharCode(code) + padding;
    assertEqual(text.toLowerCase(), `\u20ac${text}`.toLowerCase().slice(1));
    assertEqual(text.toUpperCase(), `\u20ac${text}`.toUpperCase().slice(1));
  }
}
assertEqual('@Az[\xc0\xd7\xde\xf7\xfe'.toLowerCase(), '@az[\xe0\xd7\xfe\xf7\xfe');
