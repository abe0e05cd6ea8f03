//! A consumer together with the programs that it starts, as `sh -c 'zstd -d | psql'` does.

use std::fs;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::terminal::Terminal;

/// Holds the consumer's pipe open as its own output, and waits for a line from us. If we are killed
/// it gets none, and kills the consumer before it lets go of the pipe.
const GUARD: &str =
    r#"trap "" HUP INT TERM; read -r _ || { kill -s STOP -- "$0"; kill -s KILL -- "$0"; }"#;

pub struct Family {
    head: Pid,
    is_group: bool,
    guard: Option<Child>,
}

impl Family {
    pub fn start(mut command: Command, input: &PipeWriter) -> io::Result<(Child, Family)> {
        // A group is the surest thing to kill, but one of its own could not ask on our terminal.
        let is_group = !Terminal::is_present();
        if is_group {
            command.process_group(0);
        }
        let held = input.try_clone()?;
        let child = command.spawn()?;
        let target = format!("{}{}", if is_group { "-" } else { "" }, child.id());
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD, &target]).process_group(0);
        guard.stdin(Stdio::piped()).stdout(held).stderr(Stdio::null());
        let family = Family { head: Pid::from_child(&child), is_group, guard: guard.spawn().ok() };
        Ok((child, family))
    }

    /// All are stopped first, or one might see the end of a pipe from another that died before it.
    pub fn kill(&self) {
        if self.is_group {
            let _ = kill_process_group(self.head, Signal::STOP);
            let _ = kill_process_group(self.head, Signal::KILL);
            return;
        }
        let mut members = vec![self.head];
        let mut stopped = 0;
        while let Some(&member) = members.get(stopped) {
            let _ = kill_process(member, Signal::STOP);
            members.extend(children(member));
            stopped += 1;
        }
        for member in members.into_iter().rev() {
            let _ = kill_process(member, Signal::KILL);
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if let Some(guard) = &mut self.guard {
            let _ = guard.stdin.take().map(|mut line| line.write_all(b"\n"));
            let _ = guard.wait();
        }
    }
}

/// Empty on systems without Linux's `/proc`.
fn children(parent: Pid) -> Vec<Pid> {
    let child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read(entry.path().join("status")).ok()?;
        let line = format!("\nPPid:\t{}\n", parent.as_raw_nonzero());
        String::from_utf8_lossy(&status).contains(&line).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
