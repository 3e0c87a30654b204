// `util.parseArgs`: words become tokens, and tokens become values.

const { coded, invalidType, invalidValue } = require('internal/errors');
const validate = require('internal/validate');

const refuse = (kind, message) => coded(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

function tokenize(words, options) {
  const tokens = [];
  const takesValue = (name) => Object.hasOwn(options, name) && options[name].type === 'string';
  const longName = (letter) =>
    Object.keys(options).find((name) => options[name].short === letter) ?? letter;
  let isPastOptions = false;
  for (let next = 0; next < words.length;) {
    const [index, word] = [next, words[next++]];
    const addOption = (name, rawName, inline) => {
      const value = inline ?? (takesValue(name) && next < words.length ? words[next++] : undefined);
      const inlineValue = value === undefined ? undefined : inline !== undefined;
      tokens.push({ kind: 'option', name, rawName, index, value, inlineValue });
    };
    if (isPastOptions || word[0] !== '-' || word === '-') {
      tokens.push({ kind: 'positional', index, value: word });
    } else if (word === '--') {
      tokens.push({ kind: 'option-terminator', index });
      isPastOptions = true;
    } else if (word[1] === '-') {
      const [, name, inline] = /^--(.[^=]*)(?:=(.*))?$/s.exec(word);
      addOption(name, `--${name}`, inline);
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = longName(word[at]);
        addOption(name, `-${word[at]}`, (takesValue(name) && word.slice(at + 1)) || undefined);
        if (takesValue(name)) break;
      }
    }
  }
  return tokens;
}

function checkOption({ name, rawName, value, inlineValue }, option, allowPositionals) {
  if (!option) {
    const hint =
      ". To specify a positional argument starting with a '-', place it at the end of " +
      `the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw refuse('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? hint : ''}`);
  }
  const spellings = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'string' && value === undefined) {
    throw refuse('INVALID_OPTION_VALUE', `Option '${spellings} <value>' argument missing`);
  }
  if (option.type === 'boolean' && value !== undefined) {
    throw refuse('INVALID_OPTION_VALUE', `Option '${spellings}' does not take an argument`);
  }
  if (!inlineValue && value?.length > 1 && value[0] === '-') {
    const hint = `To give it one that starts with a dash, use '--${name}=-XYZ'.`;
    throw refuse('INVALID_OPTION_VALUE', `Option '${rawName}' argument is ambiguous.\n${hint}`);
  }
}

function checkDeclarations(options) {
  for (const [name, { type, short }] of Object.entries(validate.object(options, 'options'))) {
    if (type !== 'string' && type !== 'boolean')
      throw invalidType(`options.${name}.type`, "('string|boolean')", type);
    if (short !== undefined && short.length !== 1)
      throw invalidValue(`options.${name}.short`, short, 'must be a single character');
  }
}

/** @type {(config?: object) => { values: object, positionals: string[], tokens?: object[] }} */
module.exports = function parseArgs(config = {}) {
  const {
    args = binding('process').entry[0] === 'code'
      ? require('process').argv.slice(1)
      : require('process').argv.slice(2),
  } = config;
  const { options = {}, strict = true, allowPositionals = !strict, allowNegative = false } = config;
  checkDeclarations(options);
  const declared = (name) => (Object.hasOwn(options, name) ? options[name] : undefined);
  const result = { values: Object.create(null), positionals: [] };
  const tokens = tokenize(args, options);
  for (const token of tokens) {
    if (token.kind === 'positional' && !allowPositionals) {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      throw refuse('UNEXPECTED_POSITIONAL', message);
    }
    if (token.kind === 'positional') result.positionals.push(token.value);
    if (token.kind !== 'option') continue;
    const isNegated =
      allowNegative &&
      token.value === undefined &&
      token.name.startsWith('no-') &&
      !declared(token.name) &&
      declared(token.name.slice(3))?.type !== 'string';
    if (isNegated) token.name = token.name.slice(3);
    if (strict) checkOption(token, declared(token.name), allowPositionals);
    const value = token.value ?? !isNegated;
    if (declared(token.name)?.multiple) (result.values[token.name] ??= []).push(value);
    else result.values[token.name] = value;
  }
  for (const [name, option] of Object.entries(options)) {
    if (option.default !== undefined) result.values[name] ??= option.default;
  }
  return config.tokens ? { ...result, tokens } : result;
};
