//! Whole streams in one call.

use alloc::boxed::Box;
use core::fmt;
use std::fs::File;
use std::io::{Read, Write};

use super::chunks::Run;
use super::format::{CHUNK_SIZE, SEALED_CHUNK_SIZE};
use super::pipeline::{self, Converted, Job};
use super::scratch::Scratch;
use super::{Decryptor, Encryptor, Error};

/// How [`Encryptor::copy`] and [`Decryptor::copy`] work.
#[derive(Default)]
pub struct CopyOptions<'a> {
    threads: usize,
    progress: Option<Box<dyn FnMut(u64) + Send + 'a>>,
}

impl<'a> CopyOptions<'a> {
    /// A thread for each core, and no reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most threads to use, the caller's included; 0 means one for each core. There are never
    /// more than 16, and their buffers take about 8 MiB at most.
    ///
    /// Threads start only for a large input that fills each read of 128 KiB, as a file does and a
    /// pipe does not. After a read that came back short, the next waits until all before it is
    /// written. So a failure is reported at once, though the input has stalled. The exception is an
    /// input that stalls right after a full read: give it one thread if that matters.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Calls `progress` after each write with the bytes of plaintext so far, from any of the threads.
    pub fn progress(mut self, progress: impl FnMut(u64) + Send + 'a) -> Self {
        self.progress = Some(Box::new(progress));
        self
    }

    fn run(
        self,
        input: &mut (dyn Read + Send),
        file: Option<&File>,
        output: &mut (dyn Write + Send),
        chunk_size: usize,
        convert: &(dyn Fn(Run<'_>, &mut Scratch) -> Converted + Sync),
    ) -> Result<u64, Error> {
        let progress = &mut *self.progress.unwrap_or_else(|| Box::new(|_| {}));
        pipeline::run(Job {
            input,
            file,
            output,
            progress,
            chunk_size,
            convert,
            threads: self.threads,
        })
    }
}

impl fmt::Debug for CopyOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CopyOptions").field("threads", &self.threads).finish_non_exhaustive()
    }
}

impl Encryptor {
    /// Encrypts all of `input` to chunks, flushes, and returns the size of the plaintext.
    ///
    /// The last chunk is written only if `input` ends without an error. To encrypt a stream anew,
    /// give its [`Reader`](super::Reader) as the input; its errors come through as they are.
    pub fn copy(
        self,
        input: impl Read + Send,
        chunks: impl Write + Send,
        options: CopyOptions<'_>,
    ) -> Result<u64, Error> {
        self.copy_from(input, None, chunks, options)
    }

    /// The same for the rest of a file. On Unix the threads read a large one side by side.
    pub fn copy_file(
        self,
        input: &File,
        chunks: impl Write + Send,
        options: CopyOptions<'_>,
    ) -> Result<u64, Error> {
        self.copy_from(input, Some(input), chunks, options)
    }

    fn copy_from(
        self,
        mut input: impl Read + Send,
        file: Option<&File>,
        mut chunks: impl Write + Send,
        options: CopyOptions<'_>,
    ) -> Result<u64, Error> {
        options.run(&mut input, file, &mut chunks, CHUNK_SIZE, &|run, out| match self
            .key
            .seal(run, out.first(run.sealed_size()))
        {
            Ok(()) => {
                Converted { size: run.sealed_size(), plaintext: run.bytes.len(), error: None }
            }
            Err(error) => Converted::failure(error),
        })
    }
}

impl Decryptor {
    /// Decrypts all of `chunks`, flushes, and returns the size of the plaintext.
    ///
    /// If a chunk fails, `output` has had exactly the chunks before it. To verify a stream, copy it
    /// to [`std::io::sink`].
    pub fn copy(
        &self,
        chunks: impl Read + Send,
        output: impl Write + Send,
        options: CopyOptions<'_>,
    ) -> Result<u64, Error> {
        self.copy_from(chunks, None, output, options)
    }

    /// The same for the rest of a file. On Unix the threads read a large one side by side.
    pub fn copy_file(
        &self,
        chunks: &File,
        output: impl Write + Send,
        options: CopyOptions<'_>,
    ) -> Result<u64, Error> {
        self.copy_from(chunks, Some(chunks), output, options)
    }

    fn copy_from(
        &self,
        mut chunks: impl Read + Send,
        file: Option<&File>,
        mut output: impl Write + Send,
        options: CopyOptions<'_>,
    ) -> Result<u64, Error> {
        options.run(&mut chunks, file, &mut output, SEALED_CHUNK_SIZE, &|run, out| {
            let (size, damaged) = self.key.open(run, out.first(run.opened_size()));
            Converted { size, plaintext: size, error: damaged.map(|chunk| self.damaged(chunk)) }
        })
    }
}
