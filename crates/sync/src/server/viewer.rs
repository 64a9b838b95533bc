use throng_engine::{Controls, Player, PlayerId, Rect, TICKS_PER_SECOND, Tick, World, prefetch};

use super::changes::{Edges, NOWHERE};
use super::debts::{self, Debt};
use super::echo::Echo;
use super::ledger::{Ledger, MAX_IN_FLIGHT};
use super::shown::{Shown, owed};
use super::status::StatusFeed;
use super::window::{self, Cuts, Wake};
use crate::wire::ahead;
use crate::wire::frame::{FrameWriter, NARROW_IDS};
use crate::{DRIFT_LIMIT, Header, Input, MAX_FRAME_BYTES, Pace, Scene, Workspace, view};

/// Between frames, when nothing is urgent. A change in the first of these ticks waits for 100 ms.
const PATIENCE_TICKS: Tick = 4;
/// Clients lay trails from frame to frame, so a longer wait would cut their corners.
const TRAIL_PATIENCE_TICKS: Tick = 3;
const PROBING_TICKS: Tick = 3;
/// With nothing to say, a frame still shows that the server lives, and reveals a lost one before it.
pub(super) const HEARTBEAT_TICKS: Tick = 6;
/// A client with this many frames unacknowledged gets none that is urgent.
const SLOW_IN_FLIGHT: usize = 24;
/// How far the anchor of stock, which is where viewers have it, may reach beyond the entity.
const STOCK_LEEWAY: f32 = DRIFT_LIMIT + 1.0;
const BUDGET_BYTES_PER_TICK: i32 = 18_000 / TICKS_PER_SECOND as i32;
/// Enough for a whole view at once.
const BURST_BYTES: i32 = 5 * MAX_FRAME_BYTES as i32;
/// What a frame may carry even if the budget is spent.
const MIN_FRAME_BYTES: i32 = BUDGET_BYTES_PER_TICK / 2;
/// So many debts surely fit in one frame, and then their order does not matter.
const HANDFUL: usize = 48;

/// What one connection has been told, and what it is still owed.
#[repr(C)]
pub struct Viewer {
    // Inputs arrive in no order, so all that they touch is together at the start.
    input: u16,
    input_since: Tick,
    /// An input's `ack` and `missing`, which the ledger has yet to take in.
    receipt: Option<(u16, u32)>,
    aspect: f32,
    window: Rect,
    next_window: Rect,
    wake: Wake,
    cuts: Cuts,
    debts: Vec<Debt>,
    status: StatusFeed,
    ledger: Ledger,
    urgent: bool,
    /// Whether it gets a frame in this tick.
    due: bool,
    last_frame: Tick,
    echo: Echo,
    budget_bytes: i32,
}

impl Viewer {
    /// `input` is the number of the newest one so far: 0 on a new connection.
    pub fn after_input(input: u16) -> Self {
        Self {
            aspect: 0.0,
            window: NOWHERE,
            next_window: NOWHERE,
            wake: Wake::default(),
            cuts: Cuts::default(),
            debts: Vec::new(),
            status: StatusFeed::default(),
            ledger: Ledger::default(),
            urgent: true,
            due: false,
            last_frame: 0,
            echo: Echo::default(),
            budget_bytes: BURST_BYTES,
            input,
            input_since: 0,
            receipt: None,
        }
    }

    /// The number of the newest input, which is all of a viewer that bears on the world.
    pub fn last_input(&self) -> u16 {
        self.input
    }

    pub fn set_aspect(&mut self, aspect: f32) {
        self.aspect = aspect;
    }

    /// Takes in an input between ticks, and returns its controls unless newer ones came first.
    pub fn receive(&mut self, input: &Input, now: Tick) -> Option<Controls> {
        self.settle_receipt();
        self.receipt = Some((input.ack, input.missing));
        (ahead(input.number, self.input) > 0).then(|| {
            (self.input, self.input_since) = (input.number, now);
            input.controls
        })
    }

    fn settle_receipt(&mut self) {
        if let Some((ack, missing)) = self.receipt.take() {
            let owed_before = self.debts.len();
            self.ledger.acknowledge(ack, missing, &mut self.debts, &mut self.status.owed);
            self.urgent |= self.debts.len() > owed_before;
        }
    }

    /// The first of a tick's three steps: finds where the window goes, and asks the processor for what the next
    /// step reads. A room runs each step a few viewers ahead of the next, so that none waits for memory.
    pub fn aim(&mut self, scene: &Scene, world: &World, id: PlayerId) {
        let Some(player) = world.player(id) else { return };
        prefetch(self.debts.as_ptr());
        prefetch(self.debts.as_ptr_range().end.cast::<[Debt; 16]>());
        prefetch(self.ledger.carried.as_ptr().cast::<[u32; 32]>());
        player.avatar.inspect(|avatar| world.prefetch(*avatar));
        self.next_window =
            window::follow(self.window, view(player.camera, self.aspect, player.view_scale), player.speed);
        window::for_each_difference(self.window, self.next_window, |area| {
            world.prefetch_near(area.grown(STOCK_LEEWAY), scene.anchor_reach);
        });
    }

    /// The second step: takes in the scene's last tick.
    pub fn catch_up(&mut self, (scene, work): (&Scene, &mut Workspace), world: &World, id: PlayerId) {
        let Some(player) = world.player(id) else { return };
        let now = world.now();
        self.settle_receipt();
        if self.ledger.lost > 0 {
            work.counts.lost += std::mem::take(&mut self.ledger.lost);
            self.echo.note_loss(now);
        }
        // First, so that what it asks the processor for has come when the window moves.
        self.find_crossing(scene, work, world);
        self.note_changes(scene, work, player, now);
        self.urgent |= self.status.update(&scene.board, world, (id, player), self.next_window, work.pace);
        self.move_window(scene, work);
        self.budget_bytes = (self.budget_bytes + BUDGET_BYTES_PER_TICK).min(BURST_BYTES);
        self.due = self.is_due(now, scene, work.pace);
        if self.due {
            scene.prefetch(&self.debts[..self.debts.len().min(2 * HANDFUL)]);
        }
    }

    /// The last step: sends the frames that are due, if any.
    pub fn send_frames(
        &mut self,
        (scene, work): (&mut Scene, &mut Workspace),
        world: &World,
        id: PlayerId,
        last_action: u8,
        mut send: impl FnMut(&[u8]),
    ) {
        let (now, patience) = (world.now(), patience(scene, work.pace));
        let Some(player) = world.player(id).filter(|_| self.due) else { return };
        // In an outage each frame carries all that went before it, so the first to get through is enough.
        if self.is_slow() {
            self.ledger.take_back(&mut self.debts, &mut self.status.owed);
        }
        self.repair_side_effects(scene, world);
        let detailed = self.debts.iter().take(HANDFUL).filter(|debt| debt.owed & !(owed::TURN | owed::MOTION) != 0);
        detailed.for_each(|debt| scene.shown[debt.index as usize].prefetch_detail());
        debts::merge(&mut self.debts, &mut work.places, scene.shown.len());
        if self.debts.len() > HANDFUL {
            debts::put_nearest_first(&mut self.debts, &mut work.ranked, scene, player.camera, now);
        }
        work.frame.wide = scene.shown.len() > NARROW_IDS;
        let mut paid = 0;
        loop {
            let cuts = std::mem::take(&mut self.cuts);
            cuts.iter().for_each(|cut| work.frame.cut(cut));
            let status_parts = self.status.write(&scene.board, &mut work.frame);
            let unpaid = &self.debts[paid..];
            // A frame that overspent would leave the next tick without one, and in a crush each tick counts.
            let allowed = work.frame.bytes().max(self.budget_bytes.max(MIN_FRAME_BYTES) as usize) + 1;
            let count = unpaid
                .iter()
                .take_while(|debt| {
                    work.frame.bytes() < allowed && pay(debt, (self.window, patience), world, scene, &mut work.frame)
                })
                .count();
            let header = Header {
                number: self.ledger.record(now as u16, &unpaid[..count], status_parts, cuts),
                tick: now as u16,
                input: self.input as u8,
                input_age: (now - self.input_since).min(Header::MAX_INPUT_AGE) as u8,
                action: last_action,
                ..Header::default()
            };
            work.frame.finish(header, &mut work.bytes);
            send(&work.bytes);
            work.counts.sent += 1;
            paid += count;
            self.budget_bytes -= work.bytes.len() as i32;
            let more = paid < self.debts.len() || self.status.is_waiting();
            let thinned = work.pace == Pace::Thinned;
            if !more || thinned || self.budget_bytes <= 0 || self.is_slow() {
                self.urgent = more && !thinned;
                break;
            }
        }
        self.debts.drain(..paid);
        // A whole view takes several times the room that play does.
        if self.debts.capacity() > 4 * paid.max(self.debts.len()).max(32) {
            self.debts.shrink_to(64);
        }
        self.last_frame = now;
    }

    fn is_slow(&self) -> bool {
        self.ledger.in_flight() >= SLOW_IN_FLIGHT
    }

    fn is_due(&self, now: Tick, scene: &Scene, pace: Pace) -> bool {
        let waited = now - self.last_frame;
        let waiting = !self.debts.is_empty() || self.status.is_waiting();
        let wanted = self.urgent || (waiting && waited >= patience(scene, pace)) || pace == Pace::EveryTick;
        // Most outages are short, and one frame in a heartbeat would be slow to find their end.
        let probing = self.is_slow() && self.ledger.in_flight() < MAX_IN_FLIGHT && pace != Pace::Thinned;
        let probing = probing && waited >= PROBING_TICKS && self.budget_bytes > 0;
        waited >= HEARTBEAT_TICKS || probing || (wanted && self.budget_bytes > 0 && !self.is_slow())
    }

    fn note_changes(&mut self, scene: &Scene, work: &mut Workspace, player: &Player, now: Tick) {
        // The client predicts the motion that its own input makes, so that needs no frame of its own.
        let predicted = player.avatar.filter(|_| now == self.input_since + 1).map_or(u32::MAX, |avatar| avatar.index());
        work.fresh.resize(scene.changes.len() + 1, Debt::default());
        let (window, camera, mut count, mut urgent) = (self.window, player.camera, 0, false);
        let reach = Edges::far(window);
        // The hottest loop of all, and which way a test goes is a coin toss: so it has no branches.
        for run in scene.changes.near(window) {
            for change in run {
                let (was, is) = (change.before.overlaps(reach), change.after.overlaps(reach));
                let owed = (owed::PRESENCE * u8::from(was != is)) | (change.debt as u8 * u8::from(is));
                work.fresh[count] = Debt { index: change.debt >> 8, owed, since: now as u16 };
                count += usize::from(owed != 0);
                let foreseen = (owed::TURN | owed::MOTION) * u8::from(change.debt >> 8 == predicted);
                urgent |= (owed & !foreseen != 0) & change.position.is_within(change.fighting_range, camera);
            }
        }
        self.debts.extend_from_slice(&work.fresh[..count]);
        urgent |= self.echo.follow(&work.fresh[..count], scene, camera, now);
        self.debts.extend(self.echo.repeats(self.ledger.unanswered, now));
        self.urgent |= urgent && work.pace != Pace::Thinned;
    }

    fn find_crossing(&self, scene: &Scene, work: &mut Workspace, world: &World) {
        work.crossing.clear();
        window::for_each_difference(self.window, self.next_window, |area| {
            world.visit_near(area.grown(STOCK_LEEWAY), scene.anchor_reach, |index| {
                work.crossing.push(Debt { index, owed: owed::PRESENCE, since: world.now() as u16 });
            });
        });
        scene.prefetch(&work.crossing);
    }

    fn move_window(&mut self, scene: &Scene, work: &mut Workspace) {
        let (old, new) = (self.window, self.next_window);
        if new == old {
            return;
        }
        self.window = new;
        self.cuts.add(self.wake.follow(old, new, scene.conventions.stock_radius()));
        let mut count = 0;
        for at in 0..work.crossing.len() {
            let Shown { anchor, spot, .. } = scene.shown[work.crossing[at].index as usize];
            let (was, is) = (anchor.overlaps(old), anchor.overlaps(new));
            work.crossing[count] = work.crossing[at];
            count += usize::from((was != is) & (is | spot.is_none()));
        }
        self.debts.extend_from_slice(&work.crossing[..count]);
    }

    /// Makes good what a loss can spoil besides the entities that it named. The window may have gone back
    /// over a lost cut, so the stock beyond that enters anew. With the wrong walls, turns were misplaced.
    fn repair_side_effects(&mut self, scene: &Scene, world: &World) {
        let (cuts, arena) = (std::mem::take(&mut self.ledger.lost_cuts), std::mem::take(&mut self.ledger.lost_arena));
        if cuts == Cuts::default() && !arena {
            return;
        }
        self.cuts.add(cuts);
        world.visit_near(self.window.grown(STOCK_LEEWAY), scene.anchor_reach, |index| {
            let shown = &scene.shown[index as usize];
            let dropped = shown.spot.is_some_and(|spot| cuts.iter().any(|cut| cut.drops(spot.position())));
            if shown.anchor.overlaps(self.window) && (dropped || (arena && shown.spot.is_none())) {
                self.debts.push(Debt { index, owed: owed::PRESENCE, since: world.now() as u16 });
            }
        });
    }
}

fn patience(scene: &Scene, pace: Pace) -> Tick {
    match pace {
        Pace::Thinned => HEARTBEAT_TICKS,
        _ if scene.has_trails => TRAIL_PATIENCE_TICKS,
        _ => PATIENCE_TICKS,
    }
}

/// Adds an entity's present state to the frame, if it fits.
fn pay(
    debt: &Debt,
    (window, patience): (Rect, Tick),
    world: &World,
    scene: &mut Scene,
    frame: &mut FrameWriter,
) -> bool {
    let shown = &mut scene.shown[debt.index as usize];
    frame.add_if_it_fits(|frame| {
        if !shown.anchor.overlaps(window) {
            return frame.gone(debt.index);
        }
        let waited = Tick::from((world.now() as u16).wrapping_sub(debt.since));
        // Since a turn that was lost or held up, the viewer has been laying the trail in the wrong place.
        let misled = waited >= patience && debt.owed & (owed::TURN | owed::MOTION) != 0;
        let owed = if misled && shown.has_trail() { owed::PRESENCE } else { debt.owed };
        shown.write(owed, waited, world, &scene.conventions, frame);
    })
}
