// The stores of `AsyncLocalStorage`, which follow a chain of callbacks. The engine carries them
// along promises; the event loop does so for its own callbacks, once any store exists.

const NONE = 0;

let engine;

/** @type {() => unknown} */
exports.current = () => (engine ? engine.asyncContext() : NONE);

/** @type {(context: unknown) => void} */
exports.enter = (context) => {
  if (context !== NONE) engine ??= binding('engine');
  engine?.setAsyncContext(context);
};

exports.NONE = NONE;
