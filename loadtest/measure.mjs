// One run of Throng under its own load test, measured as the peers are: every thread's CPU, after a warm-up.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { cpuSeconds, rssMiB } from './peers/lib/proc.mjs';

const BINARY = process.env.THRONG_BIN ?? fileURLToPath(new URL('../target/release/throng', import.meta.url));
const REFERENCE_CROWD = readFileSync(new URL('reference-crowd.toml', import.meta.url), 'utf8');
const ADMIN_TOKEN = 'only-for-this-benchmark';
const SECRET = 'a secret that only this benchmark knows';
const HELD_TICKS = 29.5;
/** Bots look at slightly different moments, so one that has just respawned can seem to be missing. */
const WHOLE_VIEW = 0.99;
/** More WebTransport bots would fill their core, so they also get what the server leaves of its own. */
const PLAYERS_ON_ONE_CORE = 1500;
/** For the bots only, which they spare an eighth of their time. */
const HUGE_PAGES = { MIMALLOC_ALLOW_THP: '1', MIMALLOC_ALLOW_LARGE_OS_PAGES: '1' };
export const GENERATOR_LIMIT = 0.9;

function start(core, command, env = {}) {
  const child = spawn('taskset', ['-c', core, ...command], { env: { PATH: process.env.PATH, THRONG_ADMIN_TOKEN: ADMIN_TOKEN, ...env } });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  child.exited = once(child, 'exit').then(() => process.off('exit', kill));
  return child;
}

async function lineWith(stream, text) {
  for await (const line of createInterface(stream)) {
    if (!line.includes(text)) continue;
    setImmediate(() => stream.resume());
    return line;
  }
  throw new Error(`a process ended without printing "${text}"`);
}

async function startRedis(folder) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const redis = start('1', ['redis-server', '--bind', '127.0.0.1', '--port', port, '--dir', folder, '--save', '']);
  await lineWith(redis.stdout, 'eady to accept');
  return [redis, `redis://127.0.0.1:${port}`];
}

/** One process, or for `relayed` a shard apart from the gateway. Either way, all of Throng shares core 0. */
async function startSite(path, folder, config) {
  const launch = (...flags) => {
    const server = start('0', [BINARY, ...flags, '--listen', '127.0.0.1:0', '--config', config]);
    server.stderr.on('data', (text) => /WARN|ERROR/.test(text) && process.stderr.write(text));
    return server;
  };
  const urlOf = async (server) => (await lineWith(server.stdout, 'Throng is ready')).split(' ').at(-1);
  if (path !== 'relayed') {
    const server = launch('--data-dir', folder);
    return { url: await urlOf(server), servers: [server], stores: [] };
  }
  const [redis, redisUrl] = await startRedis(folder);
  const cluster = ['--redis-url', redisUrl, '--database-url', `sqlite://${folder}/db?mode=rwc`, '--secret', SECRET];
  const shard = launch('serve', 'arena-shard', ...cluster);
  await lineWith(shard.stdout, 'Serving');
  const front = launch('serve', 'gateway', 'auth', 'party-queue', 'matchmaker', 'highscore', 'progress', ...cluster);
  return { url: await urlOf(front), servers: [shard, front], stores: [redis] };
}

/** Bytes of IP packets, both ways. */
function loopbackBytes() {
  return Number(readFileSync('/proc/net/dev', 'utf8').match(/lo:\s*(\d+)/)[1]);
}

function settings(path, { game, players, rooms, inMatches, profile }) {
  const size = inMatches ? 'fill_seconds = 2' : `capacity = ${Math.ceil(players / rooms)}`;
  const room = `frame_every_tick = ${path === 'every-tick'}\n${size}`;
  // The fallen start again far off, so a pile that fights never fills.
  const crowd = profile === 'pileup' ? REFERENCE_CROWD.replace(/^damage = 25/m, 'damage = 0') : REFERENCE_CROWD;
  return game ? `[games.${game}.room]\nbots = 0\n${room}` : crowd.replace(/^capacity = .*/m, room);
}

/** `path` is `webtransport`, `websocket`, `relayed` or `every-tick`. Without a `game`, it is the reference crowd. */
export async function measureThrong(path, workload) {
  const { players, profile, seconds, game = 'melee', warmUp } = workload;
  const folder = mkdtempSync(join(tmpdir(), 'throng-benchmark-'));
  const config = join(folder, 'throng.toml');
  writeFileSync(config, settings(path, workload));
  const { url, servers, stores } = await startSite(path, folder, config);

  const transport = ['websocket', 'relayed'].includes(path) ? 'websocket' : 'webtransport';
  const flags = { url, players, profile, transport, game, seconds, 'warm-up': warmUp };
  const spills = transport === 'webtransport' && players > PLAYERS_ON_ONE_CORE;
  const generator = spills ? ['nice', '-n', '19', BINARY] : [BINARY];
  const bots = start(spills ? '0,1' : '1', [...generator, 'loadtest', '--json', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)], HUGE_PAGES);
  const reported = lineWith(bots.stdout, '{"joined"');
  await lineWith(bots.stderr, 'measuring');
  const total = (of) => servers.reduce((sum, { pid }) => sum + of(pid), 0);
  const cpu = () => total((pid) => cpuSeconds(pid).user + cpuSeconds(pid).system);
  const sample = () => ({ at: performance.now() / 1000, cpu: cpu(), wire: loopbackBytes() });
  const first = sample();
  await sleep(seconds * 1000);
  const [last, MiB] = [sample(), total(rssMiB)];
  const report = JSON.parse(await reported);
  for (const child of [...servers, ...stores]) child.kill('SIGKILL');
  await Promise.all([...servers, ...stores, bots].map(({ exited }) => exited));
  rmSync(folder, { recursive: true });

  const share = (last.cpu - first.cpu) / (last.at - first.at);
  return {
    flaws: Object.entries({
      players: report.joined !== players || report.dropped > 0,
      ticks: report.ticks_per_s < HELD_TICKS,
      thinned: report.thinned,
      view: !workload.game && report.view_known < WHOLE_VIEW,
      generator: report.generator_cpu > GENERATOR_LIMIT * (spills ? 2 - share : 1),
    }),
    cpu: share,
    ticks: report.ticks_per_s,
    frames: report.frames_per_s,
    payload: report.down_bytes_per_player_s,
    inView: report.players_in_view + report.things_in_view,
    MiB,
    generator: report.generator_cpu,
    wire: (last.wire - first.wire) / (last.at - first.at) / players,
    gapMs: report.frame_gap_ms_max,
    best: report.best_score,
  };
}
