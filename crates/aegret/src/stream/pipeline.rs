//! Running a copy on several threads.
//!
//! Every thread does the same: it reads the next piece, converts it while that is in its cache, and
//! queues the result. Whoever finds the output idle writes what is due. So no thread waits for its
//! turn to write, and one that loses its core holds the others up only when the queue is full.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::num::NonZero;
use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Error;
use super::chunks::{LANES, Run};
use super::feed::read_some;
use super::positioned::Positioned;
use super::scratch::Scratch;

/// A piece and its result fit the second-level cache, and a pipe does not fill one in one read.
const PIECE_CHUNKS: usize = 2 * LANES;
const MAX_THREADS: usize = 16;
const PIECES_PER_THREAD: u64 = 2;
/// Below this many chunks, starting a thread costs more than it gains.
const CHUNKS_ALONE: u64 = 128;

pub struct Job<'a> {
    pub input: &'a mut (dyn Read + Send),
    /// The input again, if it is a file.
    pub file: Option<&'a File>,
    pub output: &'a mut (dyn Write + Send),
    pub progress: &'a mut (dyn FnMut(u64) + Send),
    /// The size of a whole chunk in the input.
    pub chunk_size: usize,
    pub convert: &'a (dyn Fn(Run<'_>, &mut Scratch) -> Converted + Sync),
    pub threads: usize,
}

/// What became of a piece.
pub struct Converted {
    /// The bytes to write.
    pub size: usize,
    /// The bytes of plaintext that they stand for.
    pub plaintext: usize,
    /// Ends the copy once they are written.
    pub error: Option<Error>,
}

impl Converted {
    pub fn failure(error: Error) -> Converted {
        Converted { size: 0, plaintext: 0, error: Some(error) }
    }
}

/// Returns the size of the plaintext.
pub fn run(job: Job<'_>) -> Result<u64, Error> {
    let Job { input, file, output, progress, chunk_size, convert, threads } = job;
    let file = file.and_then(|file| Positioned::of(file, CHUNKS_ALONE * chunk_size as u64));
    let intake = Intake { input, carried: Scratch::default(), state: IntakeState::default() };
    let outlet = Outlet { output, progress, plaintext: 0 };
    let queue = Queue { outlet: Some(outlet), capacity: 1, ..Queue::default() };
    let pipeline = Pipeline {
        intake: Mutex::new(intake),
        file,
        queue: Mutex::new(queue),
        progressed: Condvar::new(),
        chunk_size,
        convert,
    };
    thread::scope(|scope| {
        pipeline.work(Some(&mut || {
            let threads = match threads {
                0 => thread::available_parallelism().map_or(1, NonZero::get),
                chosen => chosen,
            };
            let threads = threads.min(MAX_THREADS);
            pipeline.queue().capacity = threads as u64 * PIECES_PER_THREAD;
            for _ in 1..threads {
                // Where no thread can be had, those that there are do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, || pipeline.work(None));
            }
        }));
    });
    let outcome = pipeline.queue().outcome.take();
    let size = outcome.expect("without a panic, the last piece or an error ends the work")?;
    file.map_or(Ok(()), Positioned::finish).map_err(Error::from_input)?;
    Ok(size)
}

struct Pipeline<'a> {
    intake: Mutex<Intake<'a>>,
    /// Read in place of the intake's input.
    file: Option<Positioned<'a>>,
    queue: Mutex<Queue<'a>>,
    /// Wakes the holder of the intake, the only thread that ever waits on the queue.
    progressed: Condvar,
    chunk_size: usize,
    convert: &'a (dyn Fn(Run<'_>, &mut Scratch) -> Converted + Sync),
}

struct Intake<'a> {
    input: &'a mut (dyn Read + Send),
    /// The start of a chunk that the last piece could not use.
    carried: Scratch,
    state: IntakeState,
}

#[derive(Default)]
struct IntakeState {
    carried_size: usize,
    pieces: u64,
    chunks: u64,
    /// Whether the last read filled its buffer, so that the next is unlikely to stall.
    is_flowing: bool,
    has_ended: bool,
}

#[derive(Default)]
struct Queue<'a> {
    /// Missing while a thread writes.
    outlet: Option<Outlet<'a>>,
    ready: BTreeMap<u64, Finished>,
    spare: Vec<Scratch>,
    written: u64,
    /// How many pieces may be between reading and writing.
    capacity: u64,
    has_waiter: bool,
    is_stopped: bool,
    outcome: Option<Result<u64, Error>>,
}

struct Outlet<'a> {
    output: &'a mut (dyn Write + Send),
    progress: &'a mut (dyn FnMut(u64) + Send),
    plaintext: u64,
}

struct Piece<'a> {
    number: u64,
    run: Result<Run<'a>, Error>,
    is_flowing: bool,
}

struct Finished {
    bytes: Scratch,
    converted: Converted,
    is_last: bool,
    is_flowing: bool,
}

impl<'a> Pipeline<'a> {
    /// Calls `start_helpers` once the input has shown itself large and fast.
    fn work(&self, mut start_helpers: Option<&mut dyn FnMut()>) {
        let _guard = StopOnPanic(self);
        let (mut buffer, mut bytes) = (Scratch::default(), Scratch::default());
        while let Some(Piece { number, run, is_flowing }) = self.read(&mut buffer) {
            let is_large = run.as_ref().is_ok_and(|run| run.first >= CHUNKS_ALONE);
            if let Some(start) = start_helpers.take_if(|_| is_large && is_flowing) {
                start();
            }
            let is_last = run.as_ref().is_ok_and(|run| run.is_last);
            let converted =
                run.map_or_else(Converted::failure, |run| (self.convert)(run, &mut bytes));
            bytes = self.deliver(number, Finished { bytes, converted, is_last, is_flowing });
        }
    }

    /// The next piece: as many whole chunks as the input has ready, but at least one.
    fn read<'b>(&self, buffer: &'b mut Scratch) -> Option<Piece<'b>> {
        if let Some(file) = self.file {
            return self.read_file(file, buffer);
        }
        let mut intake = self.intake.lock().ok()?;
        let Intake { input, carried, state } = &mut *intake;
        if state.has_ended {
            return None;
        }
        let buffer = buffer.first(PIECE_CHUNKS * self.chunk_size);
        let mut filled = state.carried_size;
        buffer[..filled].copy_from_slice(&carried[..filled]);
        let mut outcome = Ok(());
        while filled < self.chunk_size && !state.has_ended {
            self.wait_for_room(state)?;
            match read_some(input, &mut buffer[filled..]) {
                Ok(count) => (filled, state.has_ended) = (filled + count, count == 0),
                Err(error) => (outcome, state.has_ended) = (Err(Error::from_input(error)), true),
            }
            state.is_flowing = filled == buffer.len();
        }

        let size = if state.has_ended { filled } else { filled - filled % self.chunk_size };
        state.carried_size = filled - size;
        carried.first(state.carried_size).copy_from_slice(&buffer[size..filled]);
        let run = Run { first: state.chunks, bytes: &buffer[..size], is_last: state.has_ended };
        let piece = Piece {
            number: state.pieces,
            run: outcome.map(|()| run),
            is_flowing: state.is_flowing,
        };
        state.pieces += 1;
        state.chunks += (size / self.chunk_size) as u64;
        Some(piece)
    }

    /// Claims the next piece, and reads it without the lock. The first piece that comes short ends
    /// the copy, so those that were claimed after it are never written.
    fn read_file<'b>(&self, file: Positioned<'_>, buffer: &'b mut Scratch) -> Option<Piece<'b>> {
        let number = {
            let state = &mut self.intake.lock().ok()?.state;
            state.is_flowing = true;
            self.wait_for_room(state)?;
            state.pieces += 1;
            state.pieces - 1
        };
        let first = number * PIECE_CHUNKS as u64;
        let buffer = buffer.first(PIECE_CHUNKS * self.chunk_size);
        let filled = file.fill(first * self.chunk_size as u64, buffer).map_err(Error::from_input);
        let is_flowing = filled.as_ref().is_ok_and(|size| *size == buffer.len());
        let run = filled.map(|size| Run { first, bytes: &buffer[..size], is_last: !is_flowing });
        Some(Piece { number, run, is_flowing })
    }

    /// A read that may stall starts only when no earlier piece can still fail, because nothing can
    /// call a thread back from it. Returns `None` if the copy has stopped.
    fn wait_for_room(&self, intake: &IntakeState) -> Option<()> {
        let mut queue = self.queue();
        while !queue.is_stopped {
            let capacity = if intake.is_flowing { queue.capacity } else { 1 };
            if intake.pieces - queue.written < capacity {
                return Some(());
            }
            queue.has_waiter = true;
            queue = self.progressed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// Queues a piece, writes all that is due unless another thread does, and returns a free buffer.
    fn deliver(&self, number: u64, finished: Finished) -> Scratch {
        let mut queue = self.queue();
        queue.ready.insert(number, finished);
        if let Some(mut outlet) = queue.outlet.take() {
            while let Some(due) = queue.take_due() {
                drop(queue);
                let Finished { bytes, converted, is_last, is_flowing } = due;
                let result = outlet.write(&bytes, converted, !is_flowing);
                queue = self.queue();
                queue.spare.push(bytes);
                queue.written += 1;
                if is_last || result.is_err() {
                    (queue.outcome, queue.is_stopped) = (Some(result), true);
                }
                if core::mem::take(&mut queue.has_waiter) {
                    self.progressed.notify_one();
                }
            }
            queue.outlet = Some(outlet);
        }
        queue.spare.pop().unwrap_or_default()
    }

    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue<'_> {
    fn take_due(&mut self) -> Option<Finished> {
        if self.is_stopped { None } else { self.ready.remove(&self.written) }
    }
}

impl Outlet<'_> {
    /// Returns the size of the plaintext so far. `may_pause` says that no more may come for a while.
    fn write(&mut self, bytes: &[u8], converted: Converted, may_pause: bool) -> Result<u64, Error> {
        self.output.write_all(&bytes[..converted.size]).map_err(Error::from_output)?;
        if may_pause || converted.error.is_some() {
            self.output.flush().map_err(Error::from_output)?;
        }
        self.plaintext += converted.plaintext as u64;
        (self.progress)(self.plaintext);
        converted.error.map_or(Ok(self.plaintext), Err)
    }
}

/// Keeps a panic in the caller's input, output or callback from leaving the other threads waiting.
struct StopOnPanic<'p, 'a>(&'p Pipeline<'a>);

impl Drop for StopOnPanic<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.queue().is_stopped = true;
            self.0.progressed.notify_one();
        }
    }
}
