//! All that the engine remembers of a document between calls, whoever made them. It keeps no element alive.

use std::cell::RefCell;

use js_sys::{Object, WeakMap, WeakRef, WeakSet};
use wasm_bindgen::JsCast;
use web_sys::Element;

/// Below this many elements, those that were collected are not worth looking for.
const FIRST_SWEEP: usize = 4096;

#[derive(Default)]
pub struct State {
    pub refs: Register,
    /// Fields that were secret when a caller gave input.
    pub secrets: Register,
    /// The id of the caller that opened each widget.
    pub openers: WeakMap,
    /// Documents and shadow roots that have the rule which contains a sandbox's paint.
    pub contained_roots: WeakSet,
    pub callers: u32,
    /// What a snapshot says of the document's WebMCP tools.
    pub tools: Option<String>,
}

/// How many WebMCP tools the document has, which only the page's own realm knows. `is_late` if its scripts
/// ran without the API.
pub fn note_tool_count(count: u32, is_late: bool) {
    let tools = match (count, is_late) {
        (0, false) => None,
        (0, true) => Some("unknown-until-reload".into()),
        (_, false) => Some(count.to_string()),
        (_, true) => Some(format!("{count}+unknown-until-reload")),
    };
    with(|state| state.tools = tools);
}

/// `work` must not run the page's scripts, which could call the engine again.
pub fn with<T>(work: impl FnOnce(&mut State) -> T) -> T {
    thread_local!(static STATE: RefCell<State> = RefCell::default());
    STATE.with_borrow_mut(work)
}

/// Numbers elements from 1, and gives no number twice.
#[derive(Default)]
pub struct Register {
    numbers: WeakMap,
    /// In the order of their numbers.
    elements: Vec<(u64, WeakRef<Object>)>,
    last: u64,
    after_sweep: usize,
}

impl Register {
    /// The element's number, which is a new one only the first time.
    pub fn add(&mut self, element: &Element) -> u64 {
        let key: &Object = element.as_ref();
        if let Some(known) = self.numbers.get(key).as_f64() {
            return known as u64;
        }
        if self.elements.len() >= FIRST_SWEEP.max(2 * self.after_sweep) {
            self.sweep();
        }
        self.last += 1;
        self.numbers.set(key, &(self.last as f64).into());
        self.elements.push((self.last, WeakRef::new(key)));
        self.last
    }

    pub fn has(&self, element: &Element) -> bool {
        self.numbers.has(AsRef::<Object>::as_ref(element))
    }

    pub fn get(&self, number: u64) -> Option<Element> {
        let index = self.elements.binary_search_by_key(&number, |(number, _)| *number).ok()?;
        alive(&self.elements[index].1)
    }

    pub fn all(&mut self) -> Vec<Element> {
        self.sweep();
        self.elements.iter().filter_map(|(_, held)| alive(held)).collect()
    }

    pub fn next(&self) -> u64 {
        self.last + 1
    }

    pub fn skip_to(&mut self, number: u64) {
        self.last = self.last.max(number.saturating_sub(1));
    }

    fn sweep(&mut self) {
        self.elements.retain(|(_, held)| alive(held).is_some());
        self.after_sweep = self.elements.len();
    }
}

fn alive(held: &WeakRef<Object>) -> Option<Element> {
    WeakRef::deref(held).map(JsCast::unchecked_into)
}
