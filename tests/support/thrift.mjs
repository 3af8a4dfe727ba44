// Settings that spare the tests' browsers work which no page can notice. The benchmark does without them.

export const THRIFTY_ARGS = [
  // Otherwise each short Python run has hundreds of Pyodide's functions compiled again, for a speed that it never uses.
  "--js-flags=--wasm-tiering-budget=200000000",
  "--disable-features=SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
];

export const THRIFTY_PREFERENCES = {
  // The next test's tab takes over the process of the last one.
  "dom.ipc.keepProcessesAlive.webIsolated": 1,
  "browser.backup.enabled": false,
  "browser.ml.enable": false,
  "browser.newtab.preload": false,
  "browser.newtabpage.activity-stream.testing.shouldInitializeFeeds": false,
  "browser.pagethumbnails.capturing_disabled": true,
  "browser.region.update.enabled": false,
  "browser.safebrowsing.blockedURIs.enabled": false,
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.translations.enable": false,
  "browser.urlbar.quicksuggest.enabled": false,
  "places.history.enabled": false,
  "reader.parse-on-load.enabled": false,
};
