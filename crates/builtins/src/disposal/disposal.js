// DisposeResources, for the two kinds of stack. `error` is FINISHED while nothing has thrown.

/* oxlint-disable no-unused-vars */

function dispose() {
  const resources = takeResources(this, false);
  let error = FINISHED;
  for (let index = resources.length - 2; index >= 0; index -= 2) {
    try {
      $Call(resources[index + 1], resources[index]);
    } catch (later) {
      error = error === FINISHED ? later : suppress(later, error);
    }
  }
  if (error !== FINISHED) throw error;
}

async function disposeAsync() {
  const resources = takeResources(this, true);
  let error = FINISHED;
  let needsAwait = false;
  let hasAwaited = false;
  for (let index = resources.length - 2; index >= 0; index -= 2) {
    const method = resources[index + 1];
    if (method === undefined) {
      needsAwait = true;
      continue;
    }
    try {
      const result = $Call(method, resources[index]);
      hasAwaited = true;
      await result;
    } catch (later) {
      error = error === FINISHED ? later : suppress(later, error);
    }
  }
  if (needsAwait && !hasAwaited) await undefined;
  if (error !== FINISHED) throw error;
}

// Stands in for a missing Symbol.asyncDispose: it drops the result, and rejects rather than throws.
function asAsyncDisposer(method) {
  return async function () {
    $Call(method, this);
  };
}
