/** Evaluates `source` on the thread of the app's own host, which only the inspector reaches. Gives its value. */
export function evaluateInHost(electron, source) {
  return electron.evaluate(async (_, expression) => {
    const session = new (process.getBuiltinModule('node:inspector').Session)();
    const next = (event, matches) =>
      new Promise((resolve) => session.on(`NodeWorker.${event}`, ({ params }) => matches(params) && resolve(params)));
    const attached = next('attachedToWorker', ({ workerInfo }) => workerInfo.url.endsWith('/host-thread.js'));
    const answered = next('receivedMessageFromWorker', ({ message }) => JSON.parse(message).id === 1);
    session.connect();
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression, returnByValue: true } });
    session.post('NodeWorker.sendMessageToWorker', { sessionId: (await attached).sessionId, message });
    const { result, exceptionDetails } = JSON.parse((await answered).message).result;
    session.disconnect();
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }, source);
}
