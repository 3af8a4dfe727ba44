browser.runtime.onConnect.addListener((page) => {
  const host = browser.runtime.connectNative("echo");
  host.onMessage.addListener((message) => page.postMessage(message));
  page.onMessage.addListener((message) => host.postMessage(message));
});
