use bytes::{Buf, BufMut};
use smallvec::SmallVec;
use throng_engine::{Action, Angle, Controls, Tick};

use super::{Malformed, get_varint, put_varint, unwrap};

pub const MAX_ACTIONS: usize = 8;
const MOVING: u8 = 0x80;

/// The one packet that clients send. Every field is an integer, so none can be absurd.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub ack: u16,
    pub missing: u32,
    pub number: u16,
    pub controls: Controls,
    pub first_action: u8,
    pub actions: SmallVec<Action, 2>,
}

impl Input {
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(24);
        out.put_u16_le(self.ack);
        put_varint(&mut out, self.missing);
        out.put_u16_le(self.number);
        out.put_u16_le(self.controls.seen as u16);
        out.push(self.controls.heading.to_byte());
        out.push(self.controls.buttons & !MOVING | if self.controls.moving { MOVING } else { 0 });
        out.put_u16_le(self.controls.aim.0);
        if !self.actions.is_empty() {
            out.push(self.first_action);
        }
        for action in &self.actions {
            out.push(action.kind);
            out.put_u16_le(action.seen as u16);
            out.put_u16_le(action.aim.0);
            out.push(action.lead);
        }
        out
    }

    /// Ticks are read as at or before `now`.
    pub fn decode(mut bytes: &[u8], now: Tick) -> Result<Self, Malformed> {
        let seen = |bytes: &mut &[u8]| Ok::<_, Malformed>(unwrap(bytes.try_get_u16_le()?.into(), 16, now).min(now));
        let (ack, missing, number) = (bytes.try_get_u16_le()?, get_varint(&mut bytes)?, bytes.try_get_u16_le()?);
        let (controls_seen, heading, buttons) = (seen(&mut bytes)?, bytes.try_get_u8()?, bytes.try_get_u8()?);
        let controls = Controls {
            heading: Angle::from_byte(heading),
            moving: buttons & MOVING != 0,
            buttons: buttons & !MOVING,
            aim: Angle(bytes.try_get_u16_le()?),
            seen: controls_seen,
        };
        let first_action = bytes.try_get_u8().unwrap_or(0);
        let mut actions = SmallVec::new();
        while !bytes.is_empty() {
            if actions.len() == MAX_ACTIONS {
                return Err(Malformed);
            }
            actions.push(Action {
                kind: bytes.try_get_u8()?,
                seen: seen(&mut bytes)?,
                aim: Angle(bytes.try_get_u16_le()?),
                lead: bytes.try_get_u8()?,
            });
        }
        Ok(Self { ack, missing, number, controls, first_action, actions })
    }

    /// The actions that follow on from number `last_applied`.
    pub fn actions_after(&self, last_applied: u8) -> &[Action] {
        let repeated = last_applied.wrapping_add(1).wrapping_sub(self.first_action);
        self.actions.get(repeated.into()..).unwrap_or_default()
    }
}
