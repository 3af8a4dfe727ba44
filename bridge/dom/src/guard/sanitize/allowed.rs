//! The names that sanitized markup may use. Whatever is not listed is removed.

use crate::node::css::listed;
use crate::node::marks::MARKER;
use crate::node::tree::HTML;

pub const SVG: &str = "http://www.w3.org/2000/svg";
pub const MATHML: &str = "http://www.w3.org/1998/Math/MathML";

const HTML_ELEMENTS: &str = "a abbr address area article aside audio b bdi bdo big blockquote body br button \
    canvas caption center cite code col colgroup data datalist dd del details dfn dialog div dl dt em fieldset \
    figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hgroup hr i img input ins kbd label legend \
    li main map mark menu meter nav ol optgroup option output p picture pre progress q rp rt ruby s samp search \
    section select small source span strike strong sub summary sup table tbody td textarea tfoot th thead time \
    tr track tt u ul var video wbr";

const SVG_ELEMENTS: &str = "a circle clipPath defs desc ellipse feBlend feColorMatrix feComponentTransfer \
    feComposite feDisplacementMap feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feMerge \
    feMergeNode feMorphology feOffset feTile feTurbulence filter g image line linearGradient marker mask path \
    pattern polygon polyline radialGradient rect stop svg switch symbol text textPath title tspan";

const MATHML_ELEMENTS: &str = "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom \
    mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";

/// Their contents are no text for a reader, so they go too.
const OPAQUE_ELEMENTS: &str = "annotation annotation-xml foreignObject iframe metadata noembed noframes noscript \
    object script style template title";

const GLOBAL_ATTRIBUTES: &str = "class dir hidden id lang role style tabindex title";

const HTML_ATTRIBUTES: &str = "abbr accept action align alt autocapitalize autocomplete bgcolor border \
    cellpadding cellspacing checked cite color cols colspan contenteditable controls coords datetime decoding \
    default disabled download draggable enctype enterkeyhint face for form headers height high href hreflang \
    inert inputmode kind label list loading loop low max maxlength media method min minlength multiple muted name \
    novalidate nowrap open optimum pattern placeholder playsinline poster preload readonly rel required reversed \
    rows rowspan scope selected shape size sizes span spellcheck src srclang srcset start step summary target \
    translate type usemap valign value width wrap";

const SVG_ATTRIBUTES: &str = "alignment-baseline baseFrequency baseline-shift clip-path clip-rule clipPathUnits \
    color color-interpolation-filters cx cy d display dominant-baseline dx dy fill fill-opacity fill-rule filter \
    filterUnits flood-color flood-opacity font-family font-size font-style font-weight fx fy gradientTransform \
    gradientUnits height href in in2 intercept k1 k2 k3 k4 lengthAdjust letter-spacing marker-end marker-mid \
    marker-start markerHeight markerUnits markerWidth mask maskContentUnits maskUnits mode numOctaves offset \
    opacity operator orient overflow paint-order pathLength patternContentUnits patternTransform patternUnits \
    points preserveAspectRatio primitiveUnits r radius refX refY result rotate rx ry scale seed shape-rendering \
    slope spreadMethod startOffset stdDeviation stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset \
    stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width tableValues text-anchor \
    text-decoration text-rendering textLength transform transform-origin type values vector-effect version \
    viewBox visibility width word-spacing x x1 x2 xlink:href xml:space xmlns xmlns:xlink y y1 y2";

const MATHML_ATTRIBUTES: &str = "accent accentunder columnspan depth display displaystyle fence height largeop \
    linethickness lspace mathcolor mathsize mathvariant maxsize minsize movablelimits notation rowspan rspace \
    scriptlevel separator stretchy symmetric voffset width xmlns";

/// The elements and the attributes of a namespace.
fn names(namespace: &str) -> (&'static str, &'static str) {
    match namespace {
        HTML => (HTML_ELEMENTS, HTML_ATTRIBUTES),
        SVG => (SVG_ELEMENTS, SVG_ATTRIBUTES),
        MATHML => (MATHML_ELEMENTS, MATHML_ATTRIBUTES),
        _ => ("", ""),
    }
}

pub fn element(namespace: &str, name: &str) -> bool {
    listed(names(namespace).0, name)
}

pub fn is_opaque(name: &str) -> bool {
    listed(OPAQUE_ELEMENTS, name)
}

pub fn attribute(namespace: &str, name: &str) -> bool {
    if name.starts_with("data-") || name.starts_with("aria-") {
        let is_plain = name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || !letter.is_ascii() || "-_.".contains(letter));
        return is_plain && name != "data-mcp-sandbox" && !name.starts_with(MARKER);
    }
    listed(GLOBAL_ATTRIBUTES, name) || listed(names(namespace).1, name)
}
