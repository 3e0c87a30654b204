// `process.env`. It is a copy, which children are given: the C library's own is not safe to change
// while other threads run.

const variables = {};
for (const [name, value] of binding('process').environment()) variables[name] = value;

function store(_, name, value) {
  const key = `${name}`;
  const text = `${value}`;
  if (key !== '' && !key.includes('=')) variables[key] = text;
  if (key === 'TZ') binding('engine').setTimeZone(text);
  return true;
}

exports.env = new Proxy(variables, {
  set: store,
  deleteProperty(_, name) {
    if (name === 'TZ') binding('engine').setTimeZone();
    return delete variables[name];
  },
  defineProperty: (target, name, { value }) => store(target, name, value),
});

require('internal/inspect/disguises').set(exports.env, variables);
