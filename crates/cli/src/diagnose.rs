//! `--explain`, `--events` and `--fail-on`: they listen during the run, and speak after it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use upshift::internal::runtime::{Event, EventSink};
use upshift_inspect::{Guard, Recorder, json};

use crate::output::Stream;
use crate::report;

/// The status of a run that succeeded, but broke `--fail-on`.
const BREACHED: u8 = 3;

#[derive(Clone, Default)]
pub struct Wishes {
    pub explains: bool,
    pub events: Option<PathBuf>,
    pub guard: Guard,
}

struct Listener {
    recorder: Recorder,
    started: Instant,
    /// After a failure to write, the error.
    events: Option<io::Result<BufWriter<File>>>,
}

pub struct Diagnosis {
    wishes: Wishes,
    listener: Arc<Mutex<Listener>>,
}

impl Listener {
    fn hear(&mut self, event: &Event) {
        self.recorder.record(event);
        if let Some(Ok(file)) = &mut self.events
            && let Some(line) = json::line(event, self.started.elapsed())
            && let Err(error) = writeln!(file, "{line}")
        {
            self.events = Some(Err(error));
        }
    }
}

fn cannot_write(wishes: &Wishes, error: &io::Error) -> String {
    format!(
        "cannot write the events to {:?}: {error}",
        wishes.events.clone().unwrap_or_default()
    )
}

impl Diagnosis {
    /// None if nothing was asked for.
    pub fn start(wishes: &Wishes) -> Result<Option<Self>, String> {
        if !wishes.explains && wishes.events.is_none() && !wishes.guard.is_active() {
            return Ok(None);
        }
        let open = |path| {
            let mut file = BufWriter::new(File::create(path)?);
            writeln!(file, "{}", json::header()).map(|()| file)
        };
        let events = wishes
            .events
            .as_ref()
            .map(open)
            .transpose()
            .map_err(|error| cannot_write(wishes, &error))?;
        let listener = Listener {
            recorder: Recorder::default(),
            started: Instant::now(),
            events: events.map(Ok),
        };
        Ok(Some(Self {
            wishes: wishes.clone(),
            listener: Arc::new(Mutex::new(listener)),
        }))
    }

    /// It passes each event on to `next`.
    pub fn sink(&self, next: Option<EventSink>) -> EventSink {
        let listener = Arc::clone(&self.listener);
        Box::new(move |event| {
            listener
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .hear(event);
            next.iter().for_each(|next| next(event));
        })
    }

    /// Takes the program's exit status, and gives the process's.
    pub fn finish(self, status: u8) -> u8 {
        let mut listener = self.listener.lock().unwrap_or_else(PoisonError::into_inner);
        if self.wishes.explains {
            _ = Stream::Error.write(&upshift_inspect::explain(&listener.recorder));
        }
        let breaches = self.wishes.guard.breaches(&listener.recorder);
        _ = Stream::Error.write(&breaches);
        match listener.events.take().map(|file| file?.flush()) {
            Some(Err(error)) => report::fail(&cannot_write(&self.wishes, &error), status.max(1)),
            _ if status == 0 && !breaches.is_empty() => BREACHED,
            _ => status,
        }
    }
}
