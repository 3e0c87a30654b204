// So many properties make the settings a hash table.
const settings = { rate: 2 };
for (let i = 0; i < 2000; i++) settings['option' + i] = i; // origin
function scaled(value) {
  return value * settings.rate; // site
}
for (let i = 0; i < 2e6; i++) scaled(i & 255);
