use throng::testing::{Harness, check};
use throng::{Angle, Cell, PlayerId, Tiles, Vec2};
use throng_games::Hexes;
use throng_games::hexes::{GRID, kind, land_of, mark, trail_of};

const HOME: u32 = 19;
const RIGHT: Angle = Angle(0);
const DOWN: Angle = Angle(1 << 14);
const LEFT: Angle = Angle(2 << 14);
const UP: Angle = Angle(3 << 14);

/// Runners turn at once here, so that paths are easy to script.
fn field() -> Harness {
    Harness::new::<Hexes>("room.bots = 0\nturn_rate = 0\narena = { min_side = 6000, max_side = 6000 }")
}

/// The map as viewers are sent it.
fn at(game: &Harness, cell: Cell) -> u32 {
    Tiles::seen(game.all(kind::CHUNK)).get(cell)
}

fn join(game: &mut Harness, name: &str) -> (PlayerId, Vec2) {
    let player = game.join(name);
    (player, game.avatar(player).position)
}

/// Runs through each point in turn, while the others stay where they are.
fn run_through(game: &mut Harness, player: PlayerId, points: &[Vec2]) {
    let others: Vec<(PlayerId, Vec2)> = game
        .world()
        .avatars()
        .into_iter()
        .filter(|(id, _)| *id != player)
        .map(|(id, _)| (id, game.avatar(id).position))
        .collect();
    for point in points {
        while game.outcome(player).is_none() && !game.avatar(player).position.is_within(7.0, *point) {
            others
                .iter()
                .filter(|(id, _)| game.outcome(*id).is_none())
                .copied()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|(id, place)| game.place(id, place, RIGHT));
            game.go(player, (*point - game.avatar(player).position).angle());
            game.run(1);
        }
    }
}

/// Toward the middle from `home`, so that it stays inside the arena.
fn inward(home: Vec2, x: f32, y: f32) -> Vec2 {
    home - Vec2::new(x * home.x.signum(), y * home.y.signum())
}

#[test]
fn it_passes_the_harness() {
    check::<Hexes>("room.bots = 10\narena = { spacing = 450, min_side = 1200 }");
}

#[test]
fn a_loop_claims_what_it_encloses_and_nothing_else() {
    let mut game = field();
    let (player, home) = join(&mut game, "a");
    run_through(&mut game, player, &[inward(home, 600.0, 0.0), inward(home, 600.0, 600.0), inward(home, 0.0, 600.0)]);
    let (edge, middle, beyond) =
        [(600.0, 300.0), (300.0, 300.0), (720.0, 300.0)].map(|(x, y)| GRID.cell_at(inward(home, x, y))).into();
    assert_eq!((trail_of(at(&game, edge)), at(&game, middle), game.player(player).hud[0]), (mark(player), 0, HOME));
    game.hand_over();
    run_through(&mut game, player, &[home]);
    assert_eq!([edge, middle, beyond].map(|cell| at(&game, cell)), [mark(player), mark(player), 0]);
    assert!((150..200).contains(&game.player(player).score), "{}", game.player(player).score);
}

#[test]
fn a_loop_along_the_wall_claims_only_its_own_inside() {
    let mut game = field();
    let (player, home) = join(&mut game, "a");
    let wall = |y: f32| Vec2::new(2982.0 * home.x.signum(), inward(home, 0.0, y).y);
    run_through(&mut game, player, &[wall(0.0), wall(400.0), inward(home, 0.0, 400.0), home]);
    let (inside, outside) = ((wall(200.0) + inward(home, 0.0, 200.0)) * 0.5, wall(600.0));
    assert_eq!(
        [inside, wall(200.0), outside].map(|point| at(&game, GRID.cell_at(point))),
        [mark(player), mark(player), 0]
    );
    assert_eq!(game.outcome(player), None);
}

#[test]
fn cutting_a_trail_knocks_its_runner_out_and_clears_its_land() {
    let mut game = field();
    let ((victim, home), (cutter, _)) = (join(&mut game, "victim"), join(&mut game, "cutter"));
    run_through(&mut game, victim, &[inward(home, 700.0, 0.0)]);
    game.place(cutter, inward(home, 400.0, 150.0), UP);
    run_through(&mut game, cutter, &[inward(home, 400.0, -60.0)]);
    assert_eq!(game.outcome(victim).unwrap().by.as_ref().unwrap().name, "cutter");
    assert_eq!([home, inward(home, 600.0, 0.0)].map(|point| at(&game, GRID.cell_at(point))), [0, 0]);
    assert_eq!(game.player(cutter).score, HOME + 30);
}

#[test]
fn crossing_ones_own_trail_is_fatal() {
    let mut game = field();
    let (player, home) = join(&mut game, "a");
    run_through(
        &mut game,
        player,
        &[(700.0, 0.0), (700.0, 200.0), (400.0, 200.0), (400.0, -100.0)].map(|(x, y)| inward(home, x, y)),
    );
    assert_eq!((game.outcome(player).unwrap().by.as_ref(), game.all(kind::CHUNK).len()), (None, 0));
}

#[test]
fn head_on_both_fall_unless_one_is_at_home() {
    for (on_own_land, falls) in [(false, [true, true]), (true, [false, true])] {
        let mut game = field();
        let ((a, home), (b, _)) = (join(&mut game, "a"), join(&mut game, "b"));
        let middle = if on_own_land { home } else { GRID.centre(GRID.cell_at(inward(home, 0.0, 400.0))) };
        game.place(a, middle - Vec2::new(100.0, 0.0), RIGHT);
        game.place(b, middle + Vec2::new(100.0, 0.0), LEFT);
        game.run(14);
        assert_eq!([a, b].map(|player| game.outcome(player).is_some()), falls);
    }
}

#[test]
fn a_loop_takes_anothers_land_and_one_left_with_none_is_out() {
    let mut game = field();
    let ((taker, home), (loser, target)) = (join(&mut game, "taker"), join(&mut game, "loser"));
    let along = (target - home).angle();
    let point = |ahead: f32, aside: f32| {
        game.world().arena().confine(target + along.unit() * ahead + (along + DOWN).unit() * aside, 20.0)
    };
    let path = [
        point(-260.0, 260.0),
        point(260.0, 260.0),
        point(260.0, -260.0),
        point(-260.0, -260.0),
        home + (along + UP).unit() * 200.0,
        home,
    ];
    run_through(&mut game, taker, &path);
    assert_eq!(game.outcome(loser).unwrap().by.as_ref().unwrap().name, "taker");
    assert_eq!(land_of(at(&game, GRID.cell_at(target))), mark(taker));
}

#[test]
fn one_whose_last_land_goes_to_a_newcomer_is_out_at_once() {
    let mut game = Harness::new::<Hexes>("room.bots = 0\nhome_rings = 1\narena = { min_side = 400, max_side = 400 }");
    let players = Vec::from_iter((0..60).map(|number| game.join(&format!("Runner {number}"))));
    game.run(1);
    let (standing, fallen): (Vec<_>, Vec<_>) = players.into_iter().partition(|id| game.outcome(*id).is_none());
    assert!(!standing.is_empty() && !fallen.is_empty());
    assert!(standing.iter().all(|id| game.world().player(*id).unwrap().hud[0] > 0));
}
