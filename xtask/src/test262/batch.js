// Runs tests one after another, each in a new realm. After each one's output it prints the status
// with which a process of its own would have ended.

/** @typedef {{ files: string[], isStrict: boolean }} Run */

/** @type {(realm: number, run: Run) => number} */
function start(realm, { files, isStrict }) {
  try {
    for (const file of files) Realm.eval(realm, `${isStrict ? "'use strict';" : ''}${read(file)}`);
    return 0;
  } catch (error) {
    print(`Uncaught ${error?.constructor?.name}`);
    return 1;
  }
}

/** @type {(runs: Run[]) => Promise<void>} */
globalThis.runTests = async (runs) => {
  for (const run of runs) {
    const realm = Realm.create();
    const lines = [];
    // What a test prints too late must not count for the next.
    Realm.global(realm).print = (line) => void lines.push(line);
    const status = start(realm, run);
    await new Promise((resolve) => setTimeout(resolve));
    Realm.dispose(realm);
    print(`${lines.join('\n')}\n@ ended ${status}`);
  }
};
