const port = browser.runtime.connect();
port.onMessage.addListener((message) => port.postMessage(message));
