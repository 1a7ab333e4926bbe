const { createInterface } = require('node:readline');

/** JSON Lines both ways. Gives the function that sends. */
exports.messagesOn = (socket, onMessage) => {
  createInterface({ input: socket })
    .on('line', (line) => onMessage(JSON.parse(line)))
    // The other side may be killed.
    .on('error', () => socket.destroy());
  // `readline` would also end a line at these two.
  const escaped = (json) => json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
  return (message) => socket.writable && socket.write(`${escaped(JSON.stringify(message))}\n`);
};
