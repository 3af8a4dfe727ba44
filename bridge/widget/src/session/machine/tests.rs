use dombridge_protocol::catalogue::widget::PythonError;
use dombridge_runtime::{PendingCall, Variable};

use super::Command::*;
use super::*;
use crate::run::Lesson;

/// Screens are letters here.
type Session = Machine<char>;

fn job(screen: char, until_idle: bool) -> Job<char> {
    Job { code: "code".into(), screen, packages: vec![], until_idle, lesson: Lesson::default() }
}

fn run(id: u32, screen: char) -> Event<char> {
    Event::Run(RunId(id), job(screen, false))
}

fn from(worker: u32, report: Report) -> Event<char> {
    Event::Report(WorkerId(worker), report)
}

fn finished(lingers: bool) -> Report {
    Report::Finished { error: None, variables: vec![], lingers }
}

fn printed(text: &str) -> Report {
    Report::Output(Stream::Stdout, text.into())
}

fn call() -> PendingCall {
    PendingCall { id: 7, tool: "read".into(), args: "{}".into() }
}

fn variables() -> Vec<Variable> {
    vec![Variable { name: "x".into(), r#type: "int".into(), repr: "1".into() }]
}

fn raised() -> Option<PythonError> {
    RunResult::failed("ValueError", "no".into()).error
}

fn after(events: impl IntoIterator<Item = Event<char>>) -> Session {
    let mut session = Session::new();
    events.into_iter().for_each(|event| drop(session.step(event)));
    session
}

fn send_code() -> Command<char> {
    Send(Instruction::Run { code: "code".into(), packages: false, setup: None, check: None })
}

/// The screen shows the result, and the run gets it.
fn ends(id: u32, screen: char, result: RunResult) -> Vec<Command<char>> {
    vec![Conclude(screen, result.clone(), Ending::Ended), Resolve(RunId(id), result)]
}

fn starts(screen: char, new_worker: Option<u32>) -> Vec<Command<char>> {
    let start = new_worker.map(|worker| StartWorker(WorkerId(worker)));
    [Begin(screen)].into_iter().chain(start).chain([Attach(screen), send_code()]).collect()
}

fn loses_worker() -> Vec<Command<char>> {
    vec![DropCalls, EndWorker]
}

fn all<const N: usize>(parts: [Vec<Command<char>>; N]) -> Vec<Command<char>> {
    parts.into_iter().flatten().collect()
}

#[test]
fn a_run_starts_a_worker_and_ends_with_its_output_and_variables() {
    let mut session = Session::new();
    assert_eq!(session.step(run(1, 'a')), all([vec![Begin('a')], starts('a', Some(1))]));
    assert_eq!(session.step(from(1, printed("out"))), [Print('a', Stream::Stdout, "out".into())]);
    session.step(from(1, Report::Output(Stream::Stderr, "err".into())));
    assert_eq!(session.stdout_so_far().as_deref(), Some("out"));

    let shown = RunResult { error: raised(), variables: variables(), ..RunResult::default() };
    let whole = RunResult { stdout: "out".into(), stderr: "err".into(), ..shown.clone() };
    assert_eq!(
        session.step(from(1, Report::Finished { error: raised(), variables: variables(), lingers: false })),
        [Conclude('a', shown, Ending::Ended), Resolve(RunId(1), whole)]
    );
    assert_eq!(session.stdout_so_far(), None);
    assert_eq!(session.step(run(2, 'a')), starts('a', None));
}

#[test]
fn calls_are_served_for_the_latest_job_also_after_its_end() {
    let mut session = after([run(1, 'a'), from(1, finished(true))]);
    assert_eq!(session.step(from(1, Report::Call(call()))), [Serve(call(), Rc::new(job('a', false)))]);
    assert_eq!(session.step(from(1, Report::Abandon(7))), [Abandon(7)]);
}

#[test]
fn runs_take_turns_and_a_waiting_screen_looks_busy() {
    let mut session = after([run(1, 'a')]);
    assert_eq!(session.step(run(2, 'b')), [Begin('b'), Waiting('b')]);
    assert_eq!(session.step(run(3, 'a')), [], "the output of the run under way stays");
    let done = RunResult::default;
    assert_eq!(
        session.step(from(1, finished(false))),
        all([ends(1, 'a', done()), vec![Waiting('a')], starts('b', None)])
    );
    assert_eq!(session.step(from(1, finished(false))), all([ends(2, 'b', done()), starts('a', None)]));
}

#[test]
fn stopping_a_waiting_run_leaves_the_one_under_way() {
    let mut session = after([run(1, 'a'), run(2, 'b')]);
    let stopped = RunResult::stopped;
    assert_eq!(
        session.step(Event::Stop('b')),
        [Resolve(RunId(2), stopped()), Conclude('b', stopped(), Ending::Ended)]
    );
    assert_eq!(session.step(Event::Stop('c')), []);
    assert_eq!(session.step(from(1, finished(false))), ends(1, 'a', RunResult::default()));
}

#[test]
fn a_program_that_stops_in_time_keeps_its_worker_and_variables() {
    let mut session = after([run(1, 'a')]);
    assert_eq!(session.step(Event::Stop('a')), [DropCalls, Send(Instruction::Halt), StartGrace(RunId(1))]);
    assert_eq!(session.step(Event::Stop('a')), []);
    assert_eq!(session.step(from(1, Report::Call(call()))), []);
    assert_eq!(session.step(from(1, finished(false))), []);
    let result = RunResult { variables: variables(), ..RunResult::stopped() };
    assert_eq!(session.step(from(1, Report::Halted(variables()))), ends(1, 'a', result));
    assert_eq!(session.step(Event::GraceOver(RunId(1))), []);
    assert_eq!(session.step(run(2, 'a')), starts('a', None));
}

#[test]
fn a_program_that_does_not_stop_loses_its_worker_and_keeps_its_output() {
    let mut session = after([run(1, 'a'), Event::Stop('a'), from(1, printed("so far"))]);
    let result = RunResult { stdout: "so far".into(), ..RunResult::stopped() };
    assert_eq!(
        session.step(Event::GraceOver(RunId(1))),
        [DropCalls, EndWorker, Conclude('a', RunResult::stopped(), Ending::Ended), Resolve(RunId(1), result)]
    );
}

#[test]
fn a_sign_of_life_after_a_stop_ends_the_worker() {
    let halted = after([run(1, 'a'), Event::Stop('a'), from(1, Report::Halted(vec![]))]);
    let stopped_at_rest = after([run(1, 'a'), from(1, finished(false)), Event::Stop('a')]);
    for mut session in [halted, stopped_at_rest] {
        assert_eq!(session.step(from(1, printed("tick"))), loses_worker());
    }
}

#[test]
fn a_restart_waits_for_the_stop() {
    let restarted = after([run(1, 'a'), Event::Stop('a'), run(2, 'a')]);
    let stopped = || ends(1, 'a', RunResult::stopped());
    assert_eq!(restarted.clone().step(from(1, Report::Halted(vec![]))), all([stopped(), starts('a', None)]));
    assert_eq!(
        restarted.clone().step(Event::GraceOver(RunId(1))),
        all([loses_worker(), stopped(), starts('a', Some(2))])
    );
}

#[test]
fn the_grace_of_one_stop_does_not_cut_the_next_short() {
    let halted = from(1, Report::Halted(vec![]));
    let mut session = after([run(1, 'a'), Event::Stop('a'), halted, run(2, 'a'), Event::Stop('a')]);
    assert_eq!(session.step(Event::GraceOver(RunId(1))), []);
}

#[test]
fn a_crash_fails_its_run_alone_and_the_dead_worker_is_not_heard() {
    let mut session = after([run(1, 'a'), run(2, 'b')]);
    let crash = RunResult::failed("Crashed", "Python crashed (abort); the next run starts it afresh".into());
    assert_eq!(
        session.step(from(1, Report::Crashed("abort".into()))),
        all([loses_worker(), ends(1, 'a', crash), starts('b', Some(2))])
    );
    for report in [printed("late"), finished(false), Report::Crashed("again".into())] {
        assert_eq!(session.step(from(1, report)), []);
    }
}

#[test]
fn a_crash_between_runs_shows_nothing() {
    let mut session = after([run(1, 'a'), from(1, finished(false))]);
    assert_eq!(session.step(from(1, Report::Crashed("abort".into()))), loses_worker());
    assert_eq!(session.step(run(2, 'a')), starts('a', Some(2)));
}

#[test]
fn a_worker_that_does_not_start_offers_a_retry() {
    let result = RunResult::failed("DomError", "unavailable: Python could not start: offline".into());
    assert_eq!(
        after([run(1, 'a')]).step(Event::Unstarted(WorkerId(1), "offline".into())),
        [DropCalls, EndWorker, Conclude('a', result.clone(), Ending::Unstarted), Resolve(RunId(1), result)]
    );
}

#[test]
fn a_result_waits_for_lingering_tasks_only_if_the_job_says_so_and_nothing_failed() {
    let lingers = || Conclude('a', RunResult::default(), Ending::Lingers);
    let resolved = Resolve(RunId(1), RunResult::default());
    assert_eq!(after([run(1, 'a')]).step(from(1, finished(true))), [lingers(), resolved]);

    let mut patient = after([Event::Run(RunId(1), job('a', true))]);
    let failure = || RunResult { error: raised(), ..RunResult::default() };
    assert_eq!(
        patient.clone().step(from(1, Report::Finished { error: raised(), variables: vec![], lingers: true })),
        [Conclude('a', failure(), Ending::Lingers), Resolve(RunId(1), failure())]
    );
    assert_eq!(patient.step(from(1, finished(true))), [lingers()]);
    assert_eq!(
        patient.step(from(1, Report::Idle(raised()))),
        [Idle { screen: 'a', failed: true }, Resolve(RunId(1), failure())]
    );
}

#[test]
fn lingering_tasks_do_not_hold_up_the_next_run() {
    assert_eq!(
        after([run(1, 'a'), from(1, finished(true))]).step(run(2, 'b')),
        all([vec![Begin('b'), Idle { screen: 'a', failed: false }], starts('b', None)])
    );
}

#[test]
fn only_a_worker_at_rest_retires_and_its_calls_go_with_it() {
    let mut session = after([run(1, 'a')]);
    for report in [finished(true), Report::Idle(None)] {
        assert_eq!(session.step(Event::Retire), []);
        session.step(from(1, report));
    }
    assert_eq!(session.step(Event::Retire), loses_worker());
    assert!(!session.has_worker());
}

fn taught(id: u32, lesson: Lesson) -> Event<char> {
    Event::Run(RunId(id), Job { lesson, ..job('a', false) })
}

#[test]
fn a_fresh_run_gets_a_new_worker_and_has_the_next_one_started() {
    let fresh = |id| taught(id, Lesson { fresh: true, ..Lesson::default() });
    assert_eq!(
        after([fresh(1), from(1, finished(false))]).step(fresh(2)),
        all([loses_worker(), starts('a', Some(2)), vec![KeepSpare]])
    );
}

#[test]
fn a_check_passes_only_if_python_says_so_and_the_run_ends_well() {
    let pass = || from(1, Report::Checked(Verdict { passed: true, message: String::new() }));
    let verdict = |events: Vec<Event<char>>| {
        let mut session = after([taught(1, Lesson { check: Some("pass".into()), ..Lesson::default() })]);
        let mut commands = events.into_iter().flat_map(|event| session.step(event));
        let check =
            commands.find_map(|command| if let Resolve(_, result) = command { result.check } else { None });
        check.map(|Verdict { passed, message }| (passed, message)).unwrap()
    };
    assert_eq!(verdict(vec![pass(), from(1, finished(false))]), (true, String::new()));
    let failed = Report::Finished { error: raised(), variables: vec![], lingers: false };
    for (events, message) in [
        (vec![from(1, finished(false))], "The program ended before the check did."),
        (vec![pass(), from(1, failed)], "Your code ended with ValueError: no"),
        (vec![pass(), Event::Stop('a'), Event::GraceOver(RunId(1))], "The check was stopped."),
        (vec![pass(), from(1, Report::Crashed("abort".into()))], "The check could not run: Python crashed"),
    ] {
        let (passed, said) = verdict(events);
        assert!(!passed && said.starts_with(message), "{said}");
    }
}

fn dozed(worker: u32, request: u32, has_image: bool) -> Event<char> {
    Event::Dozed { worker: WorkerId(worker), request, has_image }
}

fn asleep() -> Session {
    after([run(1, 'a'), from(1, finished(false)), Event::Doze, dozed(1, 1, true)])
}

fn wakes(screen: char, worker: u32) -> Vec<Command<char>> {
    vec![Begin(screen), StartWorker(WorkerId(worker)), Wake, Attach(screen), send_code()]
}

#[test]
fn an_interpreter_at_rest_sleeps_and_the_next_run_wakes_it() {
    let mut session = after([run(1, 'a')]);
    for report in [finished(true), Report::Idle(None)] {
        assert_eq!(session.step(Event::Doze), []);
        session.step(from(1, report));
    }
    assert_eq!(session.step(Event::Doze), [AskForImage(1)]);
    assert_eq!(session.step(Event::Doze), []);
    assert_eq!(session.step(dozed(1, 1, true)), all([loses_worker(), vec![KeepSpare]]));
    assert_eq!(session.step(Event::Stop('a')), []);
    assert_eq!(session.step(run(2, 'a')), wakes('a', 2));
    assert!(session.needs_image());
    assert_eq!(session.step(Event::Woke(WorkerId(2))), [KeepSpare]);
    assert!(!session.needs_image());
}

#[test]
fn an_image_from_before_a_run_or_a_sign_of_life_is_ignored() {
    for between in [vec![run(2, 'a'), from(1, finished(false))], vec![from(1, printed("tick"))]] {
        let mut session =
            after([run(1, 'a'), from(1, finished(false)), Event::Doze].into_iter().chain(between));
        assert_eq!(session.step(Event::Doze), [AskForImage(2)]);
        assert_eq!(session.step(dozed(1, 1, true)), []);
        assert!(session.has_worker() && !session.needs_image());
    }
}

#[test]
fn an_interpreter_that_refuses_is_left_alone_until_its_next_run() {
    let mut session = after([run(1, 'a'), from(1, finished(false)), Event::Doze, dozed(1, 1, false)]);
    session.step(from(1, printed("tick")));
    assert_eq!(session.step(Event::Doze), []);
    assert_eq!(session.step(run(2, 'a')), starts('a', None));
    session.step(from(1, finished(false)));
    assert_eq!(session.step(Event::Doze), [AskForImage(2)]);
}

#[test]
fn the_image_outlasts_a_stop_and_a_failed_start_but_not_a_crash_or_the_sessions_end() {
    for (event, is_kept) in [
        (Event::Stop('a'), true),
        (Event::Unstarted(WorkerId(2), "offline".into()), true),
        (from(2, Report::Crashed("a bad image".into())), false),
        (Event::Terminate, false),
    ] {
        let mut session = asleep();
        session.step(run(2, 'a'));
        assert!(session.step(event).contains(&EndWorker));
        assert_eq!(session.step(run(3, 'a')), if is_kept { wakes('a', 3) } else { starts('a', Some(3)) });
    }
}

#[test]
fn a_stopped_program_may_print_only_while_its_image_is_made() {
    let mut session = after([run(1, 'a'), Event::Stop('a'), from(1, Report::Halted(vec![])), Event::Doze]);
    for event in [from(1, printed("one")), from(1, printed("two")), dozed(1, 1, true)] {
        assert_eq!(session.step(event), []);
    }
    assert_eq!(session.clone().step(from(1, printed("alive"))), loses_worker());
    assert_eq!(session.step(Event::Doze), [AskForImage(2)]);
}

#[test]
fn a_fresh_run_does_not_wake() {
    let fresh = taught(2, Lesson { fresh: true, ..Lesson::default() });
    assert_eq!(asleep().step(fresh), all([starts('a', Some(2)), vec![KeepSpare]]));
}

fn invoke() -> Event<char> {
    Event::Invoke("call".into())
}

fn send_call() -> Command<char> {
    Send(Instruction::Invoke("call".into()))
}

#[test]
fn a_call_of_a_published_function_wakes_its_interpreter_and_shows_no_run() {
    let mut session = asleep();
    assert_eq!(session.step(invoke()), [StartWorker(WorkerId(2)), Wake, Attach('a'), send_call()]);
    assert_eq!(session.step(invoke()), [send_call()]);
    assert!(session.needs_image());
}

#[test]
fn stop_halts_a_published_function_although_no_run_is_under_way() {
    let mut session = after([run(1, 'a'), from(1, finished(false)), invoke()]);
    assert_eq!(session.step(Event::Stop('a')), [DropCalls, Send(Instruction::Halt), StartGrace(RunId(1))]);
    assert_eq!(session.step(invoke()), [DropCalls]);
    assert!(session.step(Event::GraceOver(RunId(1))).contains(&EndWorker));
    assert_eq!(session.step(invoke()), [DropCalls]);
}

#[test]
fn stop_halts_a_published_function_although_another_screen_has_run_since() {
    let called =
        after([run(1, 'a'), from(1, finished(false)), run(2, 'b'), from(1, finished(false)), invoke()]);
    assert_eq!(called.clone().step(Event::Stop('a')), []);
    assert_eq!(
        called.clone().step(Event::StopCalled('a')),
        [DropCalls, Send(Instruction::Halt), StartGrace(RunId(2))]
    );
}
