//! The flags that watch a run: it joins the engine's events to the views that were asked for.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use upshift::internal::runtime::{Event, Isolate, Options};
use upshift_inspect::View;
use upshift_inspect::events::EventFile;
use upshift_inspect::explain::{Guard, Recorder, explain};
use upshift_inspect::report::Report;
use upshift_inspect::v8::{
    self, CpuProfile, Filter, Log, Logged, PerfMap, Tracer, Traces, Turbolizer,
};

use crate::output::Stream;
use crate::report;

/// The status of a run that succeeded, but broke `--fail-on`.
const BREACHED: u8 = 3;
const DEFAULT_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone, Default)]
pub struct Wishes {
    pub explains: bool,
    pub report: Option<PathBuf>,
    pub events: Option<PathBuf>,
    pub guard: Guard,
    pub traces: Traces,
    pub perf_map: bool,
    pub turbolizer: bool,
    pub turbolizer_filter: Filter,
    pub logged: Logged,
    pub log_name: Option<String>,
    pub has_plain_log_name: bool,
    pub cpu_profile: bool,
    pub cpu_profile_name: Option<PathBuf>,
    pub cpu_profile_folder: Option<PathBuf>,
    pub interval: Option<Duration>,
}

/// A view, with what to say if it fails. It stops at its first failure.
struct Output {
    view: Box<dyn View>,
    failure: String,
    written: io::Result<()>,
}

struct Listener {
    started: Instant,
    outputs: Vec<Output>,
    recorder: Option<Recorder>,
    report: Option<(Report, BufWriter<File>)>,
}

pub struct Watch {
    wishes: Wishes,
    listener: Arc<Mutex<Listener>>,
}

fn cannot_write(what: &str, path: &Path) -> String {
    format!("cannot write {what} to {path:?}")
}

fn create(what: &str, path: &Path) -> Result<BufWriter<File>, String> {
    let file = File::create(path).map(BufWriter::new);
    file.map_err(|error| format!("{}: {error}", cannot_write(what, path)))
}

fn lock(listener: &Mutex<Listener>) -> MutexGuard<'_, Listener> {
    listener.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Wishes {
    fn diagnoses(&self) -> bool {
        self.explains || self.report.is_some() || self.events.is_some() || self.guard.is_active()
    }

    fn interval(&self) -> Duration {
        self.interval.unwrap_or(DEFAULT_INTERVAL)
    }

    fn samples(&self) -> bool {
        self.logged.ticks || self.cpu_profile || self.report.is_some()
    }

    /// Asks the engine for what the views need.
    pub fn configure(&self, options: &mut Options) {
        let (extras, reports) = (&mut options.extras, self.report.is_some());
        extras.notes.ir = self.traces.ir || self.turbolizer || reports;
        extras.notes.graphs = self.turbolizer;
        extras.notes.origins = self.traces.code || self.turbolizer || self.samples();
        extras.notes.inlinings = self.traces.inlining || self.turbolizer;
        extras.caches = self.logged.caches || reports;
        extras.shapes = self.logged.shapes || reports;
        extras.frames = self.traces.is_verbose;
        // Findings must not depend on when the compiler's thread gets to run.
        options.tiers.predictable |= self.explains || reports;
    }

    /// Node's name for it, which tells processes apart, unless one was chosen.
    fn log_path(&self) -> PathBuf {
        match (&self.log_name, self.has_plain_log_name) {
            (Some(name), _) => name.replace("%p", &std::process::id().to_string()).into(),
            (None, true) => "v8.log".into(),
            (None, false) => format!("isolate-0x0-{}-v8.log", std::process::id()).into(),
        }
    }

    fn cpu_profile_path(&self) -> Result<PathBuf, String> {
        let folder = self.cpu_profile_folder.clone().unwrap_or_default();
        std::fs::create_dir_all(&folder)
            .map_err(|error| format!("cannot make the folder {folder:?}: {error}"))?;
        let usual = || format!("CPU.{}.cpuprofile", std::process::id()).into();
        Ok(folder.join(self.cpu_profile_name.clone().unwrap_or_else(usual)))
    }
}

impl Listener {
    fn add(&mut self, failure: String, view: impl View + 'static) {
        self.outputs.push(Output {
            view: Box::new(view),
            failure,
            written: Ok(()),
        });
    }

    fn add_file<V: View + 'static>(
        &mut self,
        what: &str,
        path: &Path,
        view: impl FnOnce(BufWriter<File>) -> io::Result<V>,
    ) -> Result<(), String> {
        let failure = cannot_write(what, path);
        let view = view(create(what, path)?).map_err(|error| format!("{failure}: {error}"))?;
        self.add(failure, view);
        Ok(())
    }

    fn hear(&mut self, event: &Event) {
        let time = self.started.elapsed();
        self.recorder
            .iter_mut()
            .for_each(|recorder| recorder.record(event));
        self.report
            .iter_mut()
            .for_each(|(report, _)| report.hear(event, time));
        for output in self
            .outputs
            .iter_mut()
            .filter(|output| output.written.is_ok())
        {
            output.written = output.view.hear(event, time);
        }
    }
}

impl Watch {
    /// Opens the files, so that one that can't be written stops the program from running at all.
    pub fn start(wishes: &Wishes, title: String) -> Result<Self, String> {
        let started = Instant::now();
        let report_file = wishes
            .report
            .as_ref()
            .map(|path| create("the report", path))
            .transpose()?;
        let mut listener = Listener {
            started,
            outputs: Vec::new(),
            recorder: wishes.diagnoses().then(Recorder::default),
            report: report_file.map(|file| (Report::new(title, started), file)),
        };
        if wishes.traces != Traces::default() {
            listener.add(
                "cannot write the trace".into(),
                Tracer::new(wishes.traces.clone(), io::stdout()),
            );
        }
        if wishes.turbolizer {
            listener.add(
                "cannot write a graph".into(),
                Turbolizer::new(wishes.turbolizer_filter.clone()),
            );
        }
        if let Some(path) = &wishes.events {
            listener.add_file("the events", path, EventFile::new)?;
        }
        if wishes.perf_map {
            let path = format!("/tmp/perf-{}.map", std::process::id());
            listener.add_file("the map for perf", path.as_ref(), |file| Ok(PerfMap(file)))?;
        }
        if wishes.logged != Logged::default() {
            listener.add_file("the log", &wishes.log_path(), |file| {
                Log::new(wishes.logged, file, started, wishes.interval())
            })?;
        }
        if wishes.cpu_profile {
            listener.add_file("the profile", &wishes.cpu_profile_path()?, |file| {
                Ok(CpuProfile::new(file, started))
            })?;
        }
        Ok(Self {
            wishes: wishes.clone(),
            listener: Arc::new(Mutex::new(listener)),
        })
    }

    /// Runs the program in view. It fails if the profiler can't start.
    pub fn over<T>(
        &self,
        isolate: &mut Isolate,
        run: impl FnOnce(&mut Isolate) -> T,
    ) -> io::Result<T> {
        if self.wishes.diagnoses() {
            isolate.diagnose();
        }
        if self.wishes.diagnoses() || !lock(&self.listener).outputs.is_empty() {
            let listener = Arc::clone(&self.listener);
            isolate.observe(Box::new(move |event| lock(&listener).hear(event)));
        }
        let result = match self.wishes.samples() {
            true => isolate.profile(self.wishes.interval(), run),
            false => Ok(run(isolate)),
        };
        isolate.report_counts();
        result
    }

    /// Takes the program's exit status, and gives the process's.
    pub fn finish(self, mut status: u8) -> u8 {
        let Listener {
            outputs,
            recorder,
            report,
            ..
        } = &mut *lock(&self.listener);
        let mut check = |failure: &str, written: io::Result<()>| {
            if let Err(error) = written {
                status = report::fail(&format!("{failure}: {error}"), status.max(1));
            }
        };
        for Output {
            mut view,
            failure,
            written,
        } in outputs.drain(..)
        {
            check(&failure, written.and_then(|()| view.finish()));
        }
        let Some(recorder) = recorder else {
            return status;
        };
        if self.wishes.explains {
            _ = Stream::Error.write(&explain(recorder));
        }
        if let Some(((report, file), path)) = report.as_mut().zip(self.wishes.report.as_ref()) {
            let written = file.write_all(report.page(recorder).as_bytes());
            check(
                &cannot_write("the report", path),
                written.and_then(|()| file.flush()),
            );
        }
        let breaches = self.wishes.guard.breaches(recorder);
        _ = Stream::Error.write(&breaches);
        if status == 0 && !breaches.is_empty() {
            BREACHED
        } else {
            status
        }
    }
}

/// `--prof-process`.
pub fn summarize(path: &Path) -> Result<String, String> {
    let file = File::open(path).map_err(|error| error.to_string());
    let summary = file.and_then(|file| v8::summarize(BufReader::new(file)));
    summary.map_err(|problem| format!("cannot read the log {path:?}: {problem}"))
}
