use crate::{Effect, Locator, Spec};

tools! {
    /// The calls behind `dom.events`, which Python and JavaScript offer as an async iterator.
    EventCall on Document;

    /// Starts to collect events. Returns the listener's number.
    Listen(selector: Locator, r#type: String) -> u32 = Spec::new("listen", Effect::Read);

    /// Waits for the listener's oldest unread event. Null once the listener is gone.
    NextEvent(listener: u32) -> Option<PageEvent> = Spec::new("next_event", Effect::Read).waits();

    Unlisten(listener: u32) -> () = Spec::new("unlisten", Effect::None);
}

record! {
    pub struct PageEvent {
        pub r#type: String,
        /// Of the element that matched.
        pub r#ref: String,
        /// Of a field.
        pub value: Option<String>,
        /// Of a key event.
        pub key: Option<String>,
    }
}
