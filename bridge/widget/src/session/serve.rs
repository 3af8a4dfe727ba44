//! Routes a call that Python made.

use std::rc::Rc;

use dombridge_protocol::catalogue::program::{Input, LoadPackages, ProgramCall};
use dombridge_protocol::{Effect, Outcome, Request, Spec, Tool};

use super::Session;
use crate::packages;
use crate::prompt::Question;

impl Session {
    /// The future keeps neither the session nor its worker alive.
    pub(super) fn serve(
        self: &Rc<Self>,
        tool: Option<&'static Spec>,
        mut request: Request,
    ) -> impl Future<Output = Outcome> + use<> {
        let (agent, session) = (self.agent.clone(), Rc::downgrade(self));
        let job = self.job.borrow().clone();
        let listeners = self.listeners.clone();
        async move {
            if tool.is_some_and(|tool| tool.effect == Effect::Overlay) {
                agent.opener.family.check_welcome()?;
            }
            let (None, Some(job)) = (tool, job) else {
                return agent.call_with(request, &listeners).await;
            };
            if let Some(outcome) = agent.embedder().serve_other(&request, &job.screen) {
                return outcome.await;
            }
            let value = match ProgramCall::parse(&mut request)? {
                None => return agent.call_with(request, &listeners).await,
                Some(ProgramCall::Input(call)) => {
                    // Without a widget the question is a modal, which a loop could keep up for ever.
                    agent.opener.family.check_welcome()?;
                    let line = Question(job.screen.ask(&call.prompt)).answer().await;
                    if line.is_none() {
                        agent.opener.family.note_dismissal();
                    }
                    Input::encode(line)
                }
                Some(ProgramCall::LoadPackages(call)) => {
                    let index = agent.embedder().package_index();
                    let wheels = packages::fetch(index, &job.packages, call).await?;
                    let session = session.upgrade();
                    let python = session.as_ref().map(|session| session.interpreter.borrow());
                    for wheel in &wheels {
                        python
                            .as_deref()
                            .and_then(Option::as_ref)
                            .inspect(|python| python.hand(&wheel.file_name, &wheel.content));
                    }
                    LoadPackages::encode(
                        wheels.into_iter().map(|wheel| [wheel.package, wheel.file_name]).collect(),
                    )
                }
            };
            Ok(value.into())
        }
    }
}
