// Runs Throng and its peers in turn, the server on core 0 and the bots on core 1, and prints the medians.
// `scripts/benchmark` builds everything and calls this.

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { GENERATOR_LIMIT, measureThrong } from './measure.mjs';

const PEERS = ['ws', 'colyseus', 'socketio'];
const PATHS = ['webtransport', 'websocket', 'relayed'];

/** Each comparison's first server is the one that the others are held against. */
const HEADLINE = [
  { players: 1000, profile: 'busy', servers: ['ws', ...PATHS, 'every-tick'] },
  { players: 500, profile: 'busy', servers: ['colyseus', 'ws', 'webtransport', 'websocket'] },
  { players: 500, profile: 'calm', servers: ['colyseus', 'webtransport'] },
];
const CROWDS = [[20, 1], [200, 1], [2000, 1], [2000, 200]];
/** The size of a match is the game's to say, and these need their own bots. */
const MATCHES = ['team-melee', 'bubbles'].flatMap((game) =>
  [20, 200, 2000].map((players) => ({ game, players, inMatches: true, profile: 'bot', warmUp: 8 })),
);
const ARENAS = ['melee', 'cells', 'snakes', 'hexes', 'seance'].flatMap((game) =>
  CROWDS.map(([players, rooms]) => ({ game, players, rooms })),
);
const WIDE = [...ARENAS, ...MATCHES].map((comparison) => ({ ...comparison, servers: PATHS }));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    players: { type: 'string', default: '1000' },
    rooms: { type: 'string', default: '1' },
    profile: { type: 'string', default: 'busy' },
    seconds: { type: 'string', default: '10' },
    game: { type: 'string' },
    'warm-up': { type: 'string', default: '3' },
    runs: { type: 'string', default: '3' },
    wide: { type: 'boolean' },
  },
});
const [players, rooms, seconds, warmUp, turns] = ['players', 'rooms', 'seconds', 'warm-up', 'runs'].map((name) => Number(values[name]));
const wide = WIDE.filter(({ game }) => game === (values.game ?? game));
const comparisons = (values.wide ? wide : positionals.length > 0 ? [{ servers: positionals }] : HEADLINE).map(
  (comparison) => ({ players, rooms, seconds, warmUp, profile: values.profile, game: values.game, ...comparison }),
);

async function measurePeer(server, { players, profile, seconds }) {
  const bench = fileURLToPath(new URL('peers/bench.mjs', import.meta.url));
  const flags = Object.entries({ server, players, profile, seconds }).map(([name, value]) => `--${name}=${value}`);
  const { stdout } = await promisify(execFile)(process.execPath, [bench, ...flags]);
  const run = JSON.parse(stdout.trim().split('\n').at(-1));
  return {
    flaws: Object.entries({ ticks: !run.held, generator: run.driverCpu > GENERATOR_LIMIT }),
    cpu: run.serverCpu,
    ticks: run.ticksPerSecond,
    frames: run.updatesPerSecond,
    payload: run.bytesPerPlayerPerSecond,
    inView: run.playersInView + run.coinsInView,
    MiB: run.rssMiB,
    generator: run.driverCpu,
  };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const round = (number) => Number(number.toPrecision(3));

/** The medians of the valid runs. With none, those of the void ones, and why they are void. */
function summarise(runs, players) {
  const valid = runs.filter(({ flaws }) => flaws.length === 0);
  const counted = valid.length > 0 ? valid : runs;
  const row = { runs: valid.length || `void: ${runs[0].flaws.join(', ')}` };
  for (const figure of Object.keys(runs[0]).filter((name) => name !== 'flaws')) {
    row[figure] = round(median(counted.map((run) => run[figure])));
  }
  return { ...row, perCore: round(players / row.cpu) };
}

const runs = comparisons.map(({ servers }) => Object.fromEntries(servers.map((server) => [server, []])));
for (let turn = 0; turn < turns; turn++) {
  for (const [at, comparison] of comparisons.entries()) {
    for (const server of comparison.servers) {
      const run = await (PEERS.includes(server) ? measurePeer : measureThrong)(server, comparison);
      run.flaws = run.flaws.filter(([, present]) => present).map(([name]) => name);
      console.error(server, JSON.stringify(run, (_, value) => (typeof value === 'number' ? round(value) : value)));
      runs[at][server].push(run);
    }
  }
}

const tables = comparisons.map(({ game = 'The reference crowd', players, rooms, inMatches, profile, servers }, at) => {
  const table = Object.fromEntries(servers.map((server) => [server, summarise(runs[at][server], players)]));
  for (const row of Object.values(table)) row.times = round(table[servers[0]].cpu / row.cpu);
  console.log(`${game}: ${players} ${profile} players in ${inMatches ? 'matches' : rooms === 1 ? 'one room' : `${rooms} rooms`}`);
  console.table(table);
  return table;
});
if (comparisons[0].servers === HEADLINE[0].servers) {
  const added = HEADLINE[0].players - HEADLINE[1].players;
  for (const server of Object.keys(tables[0]).filter((server) => server in tables[1])) {
    console.log(`${server}: ${round(((tables[0][server].MiB - tables[1][server].MiB) * 1048.576) / added)} kB for each added player`);
  }
}
