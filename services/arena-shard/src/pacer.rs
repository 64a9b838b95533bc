//! Times one room's ticks, and says when it must thin its frames to keep up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use metrics::{Counter, Histogram, counter, histogram};
use throng_engine::{TICKS_PER_SECOND, Tick};
use throng_room::FrameCounts;
use throng_transport::TICK;

use crate::load::Load;
use crate::strain::Strain;

pub struct Pacer {
    /// Of the last whole second.
    pub slowest_tick: Duration,
    slowest_so_far: Duration,
    ticks: Tick,
    strain: Strain,
    shard_load: Arc<Load>,
    own_load: Load,
    /// The thread's CPU time, and when it was read.
    reported: Option<(Duration, Instant)>,
    phases: [Histogram; 3],
    total: Histogram,
    late_ticks: Counter,
    frames: Counter,
    lost_frames: Counter,
}

impl Pacer {
    pub fn new(game: &str, shard_load: Arc<Load>) -> Self {
        let phase =
            |phase: &'static str| histogram!("throng_tick_seconds", "game" => game.to_owned(), "phase" => phase);
        Self {
            slowest_tick: Duration::ZERO,
            slowest_so_far: Duration::ZERO,
            ticks: 0,
            strain: Strain::default(),
            shard_load,
            own_load: Load::default(),
            reported: None,
            phases: ["inputs", "rules", "frames"].map(phase),
            total: phase("total"),
            late_ticks: counter!("throng_late_ticks_total", "game" => game.to_owned()),
            frames: counter!("throng_frames_total"),
            lost_frames: counter!("throng_frames_lost_total"),
        }
    }

    pub fn is_overloaded(&self) -> bool {
        self.own_load.is_overloaded() || self.shard_load.is_overloaded()
    }

    pub fn must_thin(&self) -> bool {
        self.strain.is_high() || self.is_overloaded()
    }

    /// `marks` are the tick's start, which was `late`, and the end of each phase.
    pub fn note_tick(&mut self, late: Duration, marks: [Instant; 4], frames: FrameCounts) {
        let took = marks[3] - marks[0];
        self.phases.iter().zip(marks.windows(2)).for_each(|(phase, span)| phase.record(span[1] - span[0]));
        self.total.record(took);
        self.late_ticks.increment((late + took > TICK).into());
        self.frames.increment(frames.sent.into());
        self.lost_frames.increment(frames.lost.into());

        self.strain.note_tick(late, took);
        self.slowest_so_far = self.slowest_so_far.max(took);
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_SECOND) {
            self.slowest_tick = std::mem::take(&mut self.slowest_so_far);
            let (cpu, now) = (ThreadTime::now().as_duration(), marks[3]);
            if let Some((cpu_before, before)) = self.reported.replace((cpu, now)) {
                self.own_load.note("a room", (cpu - cpu_before).div_duration_f32(now - before));
            }
        }
    }
}
