//! Members of nodes as the browser defines them. A form's fields and a document's forms and images shadow the
//! members that web-sys reads: with `<input name="nextSibling">`, `form.nextSibling` is that input.

use std::cell::RefCell;

use dombridge_protocol::{Code, Error, excerpt};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    Document, DomRect, DomRectList, DomTokenList, Element, HtmlElement, HtmlSlotElement, Node, NodeList,
    Window,
};

/// A name as a JavaScript string, which is copied out of wasm only once.
pub fn name(name: &'static str) -> JsValue {
    thread_local!(static NAMES: RefCell<Vec<((usize, usize), JsValue)>> = RefCell::default());
    let place = (name.as_ptr().addr(), name.len());
    NAMES.with_borrow_mut(|names| {
        let index = names.binary_search_by_key(&place, |(place, _)| *place).unwrap_or_else(|index| {
            names.insert(index, (place, name.into()));
            index
        });
        names[index].1.clone()
    })
}

/// An exception that the browser threw at a caller's input, as an error for that caller.
pub fn refusal(exception: JsValue) -> Error {
    let reason = js_sys::Reflect::get(&exception, &"message".into()).ok().and_then(|text| text.as_string());
    let reason = excerpt(&reason.unwrap_or_default());
    Code::InvalidArgument.error(format!("the browser refused this ({reason}); check the arguments"))
}

macro_rules! members {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $js:ident $(, $catch:ident)?;)*) => {
        // One import each, since a name that is passed would be copied out of wasm for every node.
        #[wasm_bindgen(raw_module = "#bridge/dom/js/native.ts")]
        extern "C" {
            #[wasm_bindgen(catch)]
            pub fn member(object: &JsValue, name: &JsValue) -> Result<JsValue, JsValue>;
            $(
                #[wasm_bindgen(js_name = $js $(, $catch)?)]
                fn $name(node: &Node $(, $argument: $kind)*) -> $result;
            )*
        }

        /// Each is the method of web-sys without the prefix, for the kinds of node that have that.
        pub trait Native {
            $(fn $name(&self $(, $argument: $kind)*) -> $result;)*
        }

        impl Native for Node {
            $(fn $name(&self $(, $argument: $kind)*) -> $result {
                $name(self $(, $argument)*)
            })*
        }
    };
}

members! {
    dom_local_name() -> String = localName;
    dom_node_type() -> u16 = nodeType;
    dom_node_value() -> Option<String> = nodeValue;
    dom_namespace_uri() -> Option<String> = namespaceURI;
    dom_base_uri() -> Result<Option<String>, JsValue> = baseURI, catch;
    dom_text_content() -> Option<String> = textContent;
    dom_is_connected() -> bool = isConnected;
    dom_owner_document() -> Option<Document> = ownerDocument;
    dom_parent_node() -> Option<Node> = parentNode;
    dom_first_child() -> Option<Node> = firstChild;
    dom_last_child() -> Option<Node> = lastChild;
    dom_next_sibling() -> Option<Node> = nextSibling;
    dom_previous_sibling() -> Option<Node> = previousSibling;
    dom_first_element_child() -> Option<Element> = firstElementChild;
    dom_next_element_sibling() -> Option<Element> = nextElementSibling;
    dom_child_nodes() -> NodeList = childNodes;
    dom_shadow_root() -> Option<Node> = shadowRoot;
    dom_any_shadow_root() -> Option<Node> = openOrClosedShadowRoot;
    dom_assigned_slot() -> Option<HtmlSlotElement> = assignedSlot;
    dom_class_list() -> DomTokenList = classList;
    dom_client_width() -> i32 = clientWidth;
    dom_client_height() -> i32 = clientHeight;
    dom_scroll_width() -> i32 = scrollWidth;
    dom_scroll_height() -> i32 = scrollHeight;
    dom_title() -> String = title;
    dom_hidden() -> bool = hidden;
    dom_body() -> Option<HtmlElement> = body;
    dom_document_element() -> Option<Element> = documentElement;
    dom_active_element() -> Option<Element> = activeElement;
    dom_default_view() -> Option<Window> = defaultView;
    dom_get_root_node() -> Node = getRootNode;
    dom_contains(other: Option<&Node>) -> bool = contains;
    dom_matches(selector: &str) -> Result<bool, JsValue> = matches, catch;
    dom_query_selector(selector: &str) -> Result<Option<Element>, JsValue> = querySelector, catch;
    dom_query_selector_all(selector: &str) -> Result<NodeList, JsValue> = querySelectorAll, catch;
    dom_get_attribute_names() -> Array = getAttributeNames;
    dom_has_attribute(name: &str) -> bool = hasAttribute;
    dom_get_attribute(name: &str) -> Option<String> = getAttribute;
    dom_set_attribute(name: &str, value: &str) -> Result<(), JsValue> = setAttribute, catch;
    dom_remove_attribute(name: &str) -> Result<(), JsValue> = removeAttribute, catch;
    dom_get_bounding_client_rect() -> DomRect = getBoundingClientRect;
    dom_get_client_rects() -> DomRectList = getClientRects;
    dom_has_focus() -> bool = hasFocus;
    dom_append_child(child: &Node) -> Result<Node, JsValue> = appendChild, catch;
    dom_insert_before(child: &Node, next: Option<&Node>) -> Result<Node, JsValue> = insertBefore, catch;
    dom_remove_child(child: &Node) -> Result<Node, JsValue> = removeChild, catch;
}
