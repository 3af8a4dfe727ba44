use dombridge_protocol::catalogue::browser::{GrantMode, Lifetime};
use dombridge_protocol::{Capability, Code, Result};
use url::Url;

use crate::expression::{Condition, Node, Predicate};
use crate::{Address, Authority, Grant, Place, Rule, RuleFault, Terms};

const MAX_REQUESTS_PER_CLIENT: usize = 20;
const MAX_REASON_CHARS: usize = 500;
const MAX_ANSWERS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Access(Place),
    /// Leave to open one tab. Rules see `address`, and the user the whole `url`.
    NewTab {
        address: Address,
        url: Url,
    },
}

impl Subject {
    pub fn tab(&self) -> Option<i32> {
        match self {
            Self::Access(place) => Some(place.tab),
            Self::NewTab { .. } => None,
        }
    }

    pub fn address(&self) -> &Address {
        match self {
            Self::Access(place) => &place.address,
            Self::NewTab { address, .. } => address,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ask {
    pub client: String,
    pub subject: Subject,
    pub terms: Terms,
    pub reason: String,
}

impl Ask {
    pub fn new_tab(client: &str, url: &str) -> Result<Self> {
        let address = Address::parse_web(url)?;
        let url = Url::parse(url).map_err(|cause| Code::InvalidArgument.error(cause.to_string()))?;
        let terms = Terms {
            capabilities: [Capability::Interact].into(),
            lifetime: Lifetime::Once,
            mode: GrantMode::Loose,
        };
        let subject = Subject::NewTab { address, url };
        Ok(Self { client: client.to_owned(), subject, terms, reason: String::new() })
    }

    fn is_about_the_same(&self, other: &Self) -> bool {
        self.client == other.client
            && match (&self.subject, &other.subject) {
                (Subject::Access(one), Subject::Access(other)) => one.is_same(other),
                (one, other) => one == other,
            }
    }
}

/// A question that the user has not answered yet.
#[derive(Clone, Debug)]
pub struct AccessRequest {
    pub id: String,
    pub ask: Ask,
    /// Each of the asks that were merged into this one, until it has been told the answer.
    untold: Vec<Terms>,
}

impl AccessRequest {
    pub fn new(id: String, ask: Ask) -> Self {
        Self { id, untold: vec![ask.terms.clone()], ask }
    }

    fn owes_answer_to(&self, ask: &Ask) -> bool {
        self.ask.is_about_the_same(ask)
            && (self.untold.contains(&ask.terms) || (self.ask.terms == ask.terms && !self.untold.is_empty()))
    }
}

/// Kept so that a client which asks again learns the answer, and the user is not asked twice.
pub(crate) struct Answer {
    pub request: AccessRequest,
    granted: Option<Terms>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Without an id, the client had this access already.
    Granted {
        id: Option<String>,
        capabilities: Vec<Capability>,
    },
    Pending {
        id: String,
        is_new: bool,
    },
    Denied {
        id: String,
    },
}

impl Authority {
    pub fn requests(&self) -> &[AccessRequest] {
        &self.requests
    }

    /// Whether the client has all that it asks for, for as long and in as wide a mode.
    pub fn satisfies(&self, Ask { client, subject, terms, .. }: &Ask) -> bool {
        terms.capabilities.iter().all(|&capability| {
            let sources = match subject {
                Subject::Access(place) => self.sources(client, place, capability),
                Subject::NewTab { address, .. } => self.rule_sources(client, address, capability),
            };
            sources.iter().any(|source| source.lifetime >= terms.lifetime && source.mode >= terms.mode)
        })
    }

    /// Hands over the user's answer to this question, if it has not been told yet and has not ended meanwhile.
    pub fn collect(&mut self, ask: &Ask) -> Option<Verdict> {
        let Answer { request, granted } =
            self.answers.iter().rfind(|answer| answer.request.owes_answer_to(ask))?;
        let id = request.id.clone();
        let has_ended = granted.is_some() && ask.subject.tab().is_some() && !self.is_in_force(&id);
        self.mark_told(&id, ask);
        self.verdict(&id, ask).filter(|_| !has_ended)
    }

    /// Once a client has been told the answer, asking again for what it lacks is a new request.
    pub fn mark_told(&mut self, id: &str, ask: &Ask) {
        if let Some(Answer { request, .. }) = self.answers.iter_mut().find(|answer| answer.request.id == id) {
            let is_whole = request.ask.terms == ask.terms;
            request.untold.retain(|terms| !is_whole && *terms != ask.terms);
        }
    }

    /// The mode that the user chose in approving this request.
    pub fn approved_mode(&self, id: &str) -> Option<GrantMode> {
        Some(self.answers.iter().find(|answer| answer.request.id == id)?.granted.as_ref()?.mode)
    }

    /// Where the request with this id stands, for one who asked `ask`. `None` once it has lapsed.
    pub fn verdict(&self, id: &str, ask: &Ask) -> Option<Verdict> {
        let id = id.to_owned();
        if self.requests.iter().any(|request| request.id == id) {
            return Some(Verdict::Pending { id, is_new: false });
        }
        let answer = self.answers.iter().find(|answer| answer.request.id == id)?;
        let granted =
            answer.granted.iter().flat_map(|terms| terms.capabilities.intersection(&ask.terms.capabilities));
        let capabilities: Vec<_> = granted.copied().collect();
        Some(if capabilities.is_empty() {
            Verdict::Denied { id }
        } else {
            Verdict::Granted { id: Some(id), capabilities }
        })
    }

    /// Puts a question to the user. A client has one request for a document, which its later ones add to.
    pub fn request(&mut self, mut ask: Ask, id: String) -> Result<Verdict> {
        // In a prompt, a user name could pose as the host.
        if matches!(&ask.subject, Subject::NewTab { url, .. } if url.authority().contains('@')) {
            return Err(Code::Denied.error(
                "an address with a user name or password opens only under an INTERACT rule; leave them out",
            ));
        }
        ask.reason = ask.reason.trim().chars().take(MAX_REASON_CHARS).collect();
        if let Some(open) = self.requests.iter_mut().find(|open| open.ask.is_about_the_same(&ask)) {
            if !open.untold.contains(&ask.terms) {
                open.untold.push(ask.terms.clone());
            }
            let terms = &mut open.ask.terms;
            terms.capabilities.extend(ask.terms.capabilities);
            terms.lifetime = terms.lifetime.max(ask.terms.lifetime);
            terms.mode = terms.mode.max(ask.terms.mode);
            if !ask.reason.is_empty() {
                open.ask.reason = ask.reason;
            }
            return Ok(Verdict::Pending { id: open.id.clone(), is_new: false });
        }
        if self.requests.iter().filter(|open| open.ask.client == ask.client).count()
            >= MAX_REQUESTS_PER_CLIENT
        {
            return Err(Code::TooLarge.error(format!(
                "{MAX_REQUESTS_PER_CLIENT} of your requests are unanswered; withdraw some with browser_revoke"
            )));
        }
        self.requests.push(AccessRequest::new(id.clone(), ask));
        Ok(Verdict::Pending { id, is_new: true })
    }

    /// The grant takes the request's id. The user may choose any lifetime, but no more than was asked for of
    /// the rest.
    pub fn approve(&mut self, id: &str, terms: Terms) -> std::result::Result<AccessRequest, RuleFault> {
        let request = self.requests.iter().find(|request| request.id == id);
        let ask = request.ok_or_else(|| RuleFault("This request has lapsed.".into()))?.ask.clone();
        if terms.capabilities.is_empty()
            || !terms.capabilities.is_subset(&ask.terms.capabilities)
            || terms.mode > ask.terms.mode
        {
            return Err(RuleFault("Choose some of what was asked for.".into()));
        }
        let Ask { client, subject, .. } = ask;
        match subject {
            Subject::NewTab { .. } => {}
            Subject::Access(place) if terms.lifetime == Lifetime::Persistent => {
                self.rules.put(vec![standing_rule(id, client, &place.address, &terms)?], String::new)?;
            }
            Subject::Access(place) => {
                self.grants.push(Grant {
                    id: id.to_owned(),
                    client,
                    place,
                    terms: terms.clone(),
                    reserved: false,
                });
            }
        }
        self.answer(id, Some(terms)).ok_or_else(|| RuleFault("This request has lapsed.".into()))
    }

    pub fn deny(&mut self, id: &str) -> Option<AccessRequest> {
        self.answer(id, None)
    }

    fn answer(&mut self, id: &str, granted: Option<Terms>) -> Option<AccessRequest> {
        let request = self.requests.remove(self.requests.iter().position(|request| request.id == id)?);
        if self.answers.len() == MAX_ANSWERS {
            self.answers.remove(0);
        }
        self.answers.push(Answer { request: request.clone(), granted });
        Some(request)
    }
}

fn standing_rule(
    id: &str,
    client: String,
    address: &Address,
    terms: &Terms,
) -> std::result::Result<Rule, RuleFault> {
    if !address.is_web() || address.host().contains('*') {
        return Err(RuleFault(
            "Only a site with a host name can be allowed for good. Choose a shorter time.".into(),
        ));
    }
    let condition = Condition { predicate: Predicate::Host, value: address.host().to_owned() };
    Ok(Rule {
        id: id.to_owned(),
        name: format!("{client} on {}", address.host()),
        enabled: true,
        expression: Node::allowing(vec![Node::Condition(condition)]).to_string(),
        capabilities: terms.capabilities.clone(),
        mode: terms.mode,
        client: Some(client),
        from_approval: true,
    })
}
