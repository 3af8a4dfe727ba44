use crate::{Device, Effect, Spec};

const STORAGE: Effect = Effect::Device(Device::Storage);
const CLIPBOARD: Effect = Effect::Device(Device::Clipboard);

tools! {
    /// Tools that only a page which embeds dombridge offers.
    PageCall on Document;

    /// Asks the visitor to allow writes in hybrid mode. Returns their answer.
    ///
    /// In the other modes it returns true and changes nothing.
    EnableWrites() -> bool = Spec::new("enable_writes", Effect::None).waits();

    /// The string under a key of the site's localStorage, or null.
    StorageGet(key: String) -> Option<String> = Spec::new("storage.get", STORAGE);

    /// Stores a string in the site's localStorage.
    StorageSet(key: String, value: String) -> bool = Spec::new("storage.set", STORAGE);

    /// Removes a key from the site's localStorage. Returns whether it was there.
    StorageRemove(key: String) -> bool = Spec::new("storage.remove", STORAGE);

    /// The keys of the site's localStorage, sorted.
    StorageKeys() -> Vec<String> = Spec::new("storage.keys", STORAGE);

    /// The text on the clipboard. The browser may ask the visitor first.
    ClipboardRead() -> String = Spec::new("clipboard.read", CLIPBOARD).waits();

    /// Puts text on the clipboard.
    ClipboardWrite(text: String) -> bool = Spec::new("clipboard.write", CLIPBOARD);

    /// Where the device is. The browser asks the visitor first.
    GeolocationPosition() -> Coordinates
        = Spec::new("geolocation.position", Effect::Device(Device::Geolocation)).waits();
}

record! {
    pub struct Coordinates {
        pub latitude: f64,
        pub longitude: f64,
        /// In metres.
        pub accuracy: f64,
    }
}
