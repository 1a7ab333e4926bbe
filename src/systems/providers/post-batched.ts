/** Posts the messages of one turn of the event loop as one list: waking the other thread costs more than a message. */
export function postBatched<Message>(port: { postMessage(batch: Message[]): void }): (message: Message) => void {
  const batch: Message[] = [];
  return (message) => {
    if (batch.push(message) === 1) setImmediate(() => port.postMessage(batch.splice(0)));
  };
}
