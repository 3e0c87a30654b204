// Messages between a parent and the child that it forked: one line of JSON for each, as in Node.

const Socket = require('internal/child/socket');
const { coded, invalidType } = require('internal/errors');
const { nextTick } = require('internal/loop/ticks');

/**
 * Gives `send`, `disconnect` and the event `message` to a process object.
 * @type {(owner: object, descriptor: number) => Socket}
 */
function connect(owner, descriptor) {
  const socket = new Socket(descriptor, { encoding: 'utf8', allowHalfOpen: false });
  const unheard = [];
  const emitUnheard = () => {
    while (unheard.length > 0 && owner.listenerCount('message') > 0)
      owner.emit('message', unheard.shift());
  };
  let partial = '';
  socket.on('data', (text) => {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop();
    for (const line of lines) unheard.push(JSON.parse(line));
    emitUnheard();
  });
  // A write fails only if the other side has gone, and `close` follows.
  socket
    .on('error', () => {})
    .on('close', () => {
      Object.assign(owner, { connected: false, channel: null });
      owner.emit('disconnect');
    });
  owner.on('newListener', (name) => name === 'message' && nextTick(emitUnheard));

  Object.assign(owner, {
    connected: true,
    channel: { ref: () => void socket.ref(), unref: () => void socket.unref() },

    /** @type {(message: unknown, ...rest: unknown[]) => boolean} */
    send(message, ...rest) {
      const callback = rest.find((value) => typeof value === 'function');
      const line = JSON.stringify(message);
      if (line === undefined)
        throw invalidType('message', ['string', 'object', 'number', 'boolean'], message);
      if (owner.connected) return socket.write(`${line}\n`, callback);
      nextTick(
        callback ?? ((error) => owner.emit('error', error)),
        coded(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'),
      );
      return false;
    },

    disconnect() {
      if (!owner.connected)
        return void owner.emit(
          'error',
          coded(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'),
        );
      owner.connected = false;
      socket.end(() => socket.destroy());
    },
  });
  return socket;
}

/**
 * The channel keeps a child running only while it listens.
 * @type {(process: object) => void}
 */
function joinParent(process) {
  const socket = connect(process, Number(process.env.NODE_CHANNEL_FD)).unref();
  delete process.env.NODE_CHANNEL_FD;
  const isListening = () =>
    process.listenerCount('message') + process.listenerCount('disconnect') > 0;
  process.on(
    'newListener',
    (name) => (name === 'message' || name === 'disconnect') && socket.ref(),
  );
  process.on('removeListener', () => isListening() || socket.unref());
}

module.exports = { connect, joinParent };
