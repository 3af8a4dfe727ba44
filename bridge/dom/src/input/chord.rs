//! A key with its modifiers, and the fields of its events on a US keyboard.

use dombridge_protocol::catalogue::interaction::Modifier;
use dombridge_protocol::{Code, Result, excerpt};
use keyboard_types::{Key, Modifiers, NamedKey};
use wasm_bindgen::JsValue;

use crate::node::props::{Props, options};

/// Each modifier's flag, key and field in an event.
const MODIFIERS: [(Modifiers, &str, &str); 4] = [
    (Modifiers::CONTROL, "Control", "ctrlKey"),
    (Modifiers::ALT, "Alt", "altKey"),
    (Modifiers::SHIFT, "Shift", "shiftKey"),
    (Modifiers::META, "Meta", "metaKey"),
];

const ALIASES: [(&str, &str); 14] = [
    ("Ctrl", "Control"),
    ("Cmd", "Meta"),
    ("Command", "Meta"),
    ("Option", "Alt"),
    ("Space", " "),
    ("Esc", "Escape"),
    ("Return", "Enter"),
    ("\n", "Enter"),
    ("\t", "Tab"),
    ("Del", "Delete"),
    ("Up", "ArrowUp"),
    ("Down", "ArrowDown"),
    ("Left", "ArrowLeft"),
    ("Right", "ArrowRight"),
];

/// The `code` of each key with two signs, then the plain sign and the shifted one.
const SIGN_KEYS: &str = "Backquote`~ Minus-_ Equal=+ BracketLeft[{ BracketRight]} Backslash\\| Semicolon;: \
    Quote'\" Comma,< Period.> Slash/? Digit11! Digit22@ Digit33# Digit44$ Digit55% Digit66^ Digit77& Digit88* \
    Digit99( Digit00)";

#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    /// As in `KeyboardEvent.key`.
    pub key: String,
    pub modifiers: Modifiers,
    pub is_character: bool,
}

impl Chord {
    pub fn parse(text: &str) -> Result<Self> {
        let unknown = || {
            let advice =
                "use a KeyboardEvent.key such as Enter, ArrowDown or a, or a chord such as Control+a";
            Code::InvalidArgument.error(format!("\"{}\" is not a key; {advice}", excerpt(text)))
        };
        let (mut rest, mut modifiers) = (text, Modifiers::empty());
        while let Some((held, others)) = rest.split_once('+').filter(|(held, _)| !held.is_empty()) {
            let held = canonical(held).ok_or_else(unknown)?.to_string();
            modifiers |= Some(flag_of(&held)).filter(|flag| !flag.is_empty()).ok_or_else(unknown)?;
            rest = others;
        }
        let key = canonical(rest).ok_or_else(unknown)?;
        modifiers |= flag_of(&key.to_string());
        let mut chord =
            Self { is_character: matches!(key, Key::Character(_)), key: key.to_string(), modifiers };
        if chord.is_character && chord.has(Modifiers::SHIFT) {
            chord.key = sign_key(&chord.key)
                .map_or_else(|| chord.key.to_ascii_uppercase(), |(_, signs)| signs[1..].into());
        }
        Ok(chord)
    }

    pub fn named(key: &str, modifiers: Modifiers) -> Self {
        Self { key: key.to_owned(), modifiers, is_character: false }
    }

    /// The key with Control, or with Meta on a Mac.
    pub fn command(key: &str) -> Self {
        let is_mac =
            web_sys::window().is_some_and(|window| window.prop("navigator").string("platform") == "MacIntel");
        // Monaco on a Mac knows only this way to the end.
        let key = if is_mac && key == "End" { "ArrowDown" } else { key };
        Self {
            is_character: key.len() == 1,
            ..Self::named(key, if is_mac { Modifiers::META } else { Modifiers::CONTROL })
        }
    }

    /// The key that would be the last in typing this text.
    pub fn ending(text: &str) -> Self {
        match text.chars().next_back().filter(|last| !last.is_control()) {
            Some(last) => Self { key: last.into(), modifiers: Modifiers::empty(), is_character: true },
            None => Self::named("Unidentified", Modifiers::empty()),
        }
    }

    /// The modifiers that go down before the key, which may be one itself.
    pub fn held(&self) -> Modifiers {
        self.modifiers - flag_of(&self.key)
    }

    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.modifiers.intersects(modifiers)
    }

    pub fn is_shortcut(&self) -> bool {
        self.has(Modifiers::CONTROL | Modifiers::META | Modifiers::ALT)
    }

    /// `keypress` has the character's code where the other events have the key's.
    pub fn init(&self, for_keypress: bool) -> JsValue {
        let character = if self.is_character { self.key.chars().next().map_or(0, u32::from) } else { 13 };
        let (code, key_code) = self.codes();
        let legacy = if for_keypress { character } else { key_code };
        let mut fields = vec![
            ("key", self.key.as_str().into()),
            ("code", code.into()),
            ("keyCode", legacy.into()),
            ("which", legacy.into()),
            ("charCode", if for_keypress { character } else { 0 }.into()),
        ];
        let is_capital =
            self.is_character && !self.is_shortcut() && self.key.bytes().all(|it| it.is_ascii_uppercase());
        let is_shifted =
            is_capital || sign_key(&self.key).is_some_and(|(_, signs)| signs.ends_with(&self.key));
        let held = if is_shifted { self.modifiers | Modifiers::SHIFT } else { self.modifiers };
        fields.extend(modifier_fields(held));
        options(&fields)
    }

    fn codes(&self) -> (String, u32) {
        let legacy = |key: &str| key.parse::<Key>().map_or(0, |key| key.legacy_keycode());
        let function = self.key.strip_prefix('F').and_then(|number| number.parse::<u32>().ok());
        match (self.key.as_str(), sign_key(&self.key), function) {
            (_, Some((code, signs)), _) => (code.to_owned(), legacy(&signs[..1])),
            (key, _, Some(number)) => (key.to_owned(), 111 + number),
            (" ", ..) => ("Space".to_owned(), 32),
            ("Meta", ..) => ("MetaLeft".to_owned(), 91),
            ("Insert", ..) => ("Insert".to_owned(), 45),
            ("ContextMenu", ..) => ("ContextMenu".to_owned(), 93),
            (key @ ("Control" | "Alt" | "Shift"), ..) => (format!("{key}Left"), legacy(key)),
            (key, ..) if key.len() == 1 => (format!("Key{}", key.to_ascii_uppercase()), legacy(key)),
            (key, ..) if self.is_character || key == "Unidentified" => (String::new(), 0),
            (key, ..) => (key.to_owned(), legacy(key)),
        }
    }
}

pub fn flags_of(modifiers: &[Modifier]) -> Modifiers {
    let flag = |modifier: &Modifier| match modifier {
        Modifier::Control => Modifiers::CONTROL,
        Modifier::Alt => Modifiers::ALT,
        Modifier::Shift => Modifiers::SHIFT,
        Modifier::Meta => Modifiers::META,
    };
    modifiers.iter().map(flag).collect()
}

/// As the events of keys and of the mouse have them.
pub fn modifier_fields(held: Modifiers) -> [(&'static str, JsValue); 4] {
    MODIFIERS.map(|(flag, _, field)| (field, held.contains(flag).into()))
}

/// Empty for a key that is no modifier.
fn flag_of(key: &str) -> Modifiers {
    MODIFIERS.iter().find(|(_, name, _)| *name == key).map_or(Modifiers::empty(), |(flag, ..)| *flag)
}

/// Each of these modifiers in the order of pressing: its key as it goes down, and as it comes up again.
pub fn modifier_keys(modifiers: Modifiers) -> Vec<(Chord, Chord)> {
    let mut held = Modifiers::empty();
    let pressed = MODIFIERS.iter().filter(|(flag, ..)| modifiers.contains(*flag));
    let both_ways = |(flag, key, _): &(Modifiers, &str, &str)| {
        held |= *flag;
        (Chord::named(key, held), Chord::named(key, held - *flag))
    };
    pressed.map(both_ways).collect()
}

/// Also takes the spellings that people and other tools use, such as `ctrl`, `Esc` and `ENTER`.
fn canonical(name: &str) -> Option<Key> {
    let name =
        ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |(_, key)| key);
    let (first, rest) = name.split_at_checked(1).unwrap_or((name, ""));
    let capitalized = first.to_ascii_uppercase() + &rest.to_ascii_lowercase();
    let key = name.parse().ok().or_else(|| capitalized.parse::<NamedKey>().ok().map(Key::Named));
    key.filter(|_| !name.is_empty())
}

fn sign_key(key: &str) -> Option<(&'static str, &'static str)> {
    let mut keys = SIGN_KEYS.split(' ').map(|entry| entry.split_at(entry.len() - 2));
    keys.find(|(_, signs)| key.len() == 1 && signs.contains(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_give_the_key_and_its_codes() {
        let none = Modifiers::empty();
        for (text, key, modifiers, code, key_code) in [
            ("a", "a", none, "KeyA", 65),
            (" ", " ", none, "Space", 32),
            ("+", "+", none, "Equal", 187),
            ("Control++", "+", Modifiers::CONTROL, "Equal", 187),
            ("ctrl+shift+z", "Z", Modifiers::CONTROL | Modifiers::SHIFT, "KeyZ", 90),
            ("Shift+1", "!", Modifiers::SHIFT, "Digit1", 49),
            ("Shift+Tab", "Tab", Modifiers::SHIFT, "Tab", 9),
            ("esc", "Escape", none, "Escape", 27),
            ("ENTER", "Enter", none, "Enter", 13),
            ("F5", "F5", none, "F5", 116),
            ("ß", "ß", none, "", 0),
            ("AudioVolumeUp", "AudioVolumeUp", none, "AudioVolumeUp", 0),
        ] {
            let chord = Chord::parse(text).unwrap();
            assert_eq!((chord.key.as_str(), chord.modifiers), (key, modifiers), "{text}");
            assert_eq!(chord.codes(), (code.to_owned(), key_code), "{text}");
        }
    }

    #[test]
    fn modifiers_go_down_in_order_and_are_held_once() {
        let (control, both) = (Modifiers::CONTROL, Modifiers::CONTROL | Modifiers::SHIFT);
        assert_eq!(
            modifier_keys(Chord::parse("Shift+Control+a").unwrap().held()),
            [
                (Chord::named("Control", control), Chord::named("Control", Modifiers::empty())),
                (Chord::named("Shift", both), Chord::named("Shift", control)),
            ]
        );
        let chord = Chord::parse("Control+Shift").unwrap();
        assert_eq!((chord.modifiers, chord.held()), (both, control));
    }

    #[test]
    fn other_words_are_refused() {
        for text in ["", "Entr", "hello", "Control+", "a+b", "Hyper+a", "\0"] {
            assert_eq!(Chord::parse(text).unwrap_err().code, Code::InvalidArgument, "{text:?}");
        }
    }
}
