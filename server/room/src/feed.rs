//! One client's datagrams, both ways, for one epoch.

use skulk_protocol::inputs::{InputQueue, Upload};
use skulk_protocol::snapshot::{Broadcast, Subscriber};
use skulk_shared::{Angle, Input};

pub struct Feed {
    epoch: u8,
    inputs: InputQueue,
    snapshots: Subscriber,
    last_input: Input,
}

impl Feed {
    pub fn new(epoch: u8, facing: Angle, snapshots: Subscriber) -> Self {
        let last_input = Input { aim: facing, ..Input::default() };
        Self { epoch, inputs: InputQueue::facing(facing), snapshots, last_input }
    }

    pub fn receive(&mut self, datagram: &[u8]) {
        if let Some(upload) = Upload::decode(datagram).ok().filter(|upload| upload.epoch == self.epoch) {
            self.snapshots.acknowledge(upload.ack);
            self.inputs.receive(&upload);
        }
    }

    /// The input for this tick, and whether it differs from the last.
    pub fn next_input(&mut self) -> (Input, bool) {
        let input = self.inputs.pop();
        (input, std::mem::replace(&mut self.last_input, input) != input)
    }

    /// The newest view, as a datagram for this client.
    pub fn snapshot(&mut self, broadcast: &mut Broadcast) -> Vec<u8> {
        self.snapshots.datagram(broadcast, self.epoch, self.inputs.receipt())
    }
}
