//! Traces a photon between plane mirrors to `photon.svg`.

use raylume::glam::{Vec2, vec2};
use raylume::math::planar::{Line, Meeting, bounce};

const BOUNCES: usize = 24;

fn main() -> std::io::Result<()> {
    let room = [vec2(30.0, 60.0), vec2(420.0, 20.0), vec2(610.0, 190.0), vec2(480.0, 380.0), vec2(70.0, 340.0)];
    let mirrors: Vec<Line> = (0..room.len()).map(|i| Line::segment(room[i], room[(i + 1) % room.len()])).collect();

    let (mut position, mut velocity, mut last_mirror) = (vec2(200.0, 200.0), vec2(3.0, -1.0), None);
    let mut path = vec![position];
    for _ in 0..BOUNCES {
        let ray = Line::ray(position, velocity);
        let others = mirrors.iter().filter(|&mirror| Some(mirror) != last_mirror);
        let hits = others.filter_map(|mirror| match ray.meet(mirror) {
            Meeting::Point(point) => Some((point, mirror)),
            _ => None,
        });
        let nearest = hits.min_by(|a, b| a.0.distance(position).total_cmp(&b.0.distance(position)));
        let Some((point, mirror)) = nearest else { break };
        (position, velocity, last_mirror) = (point, bounce(velocity, mirror.direction().perp(), 1.0), Some(mirror));
        path.push(position);
    }

    let list = |points: &[Vec2]| points.iter().map(|p| format!("{:.1},{:.1}", p.x, p.y)).collect::<Vec<_>>().join(" ");
    let (room, start, path) = (list(&room), path[0], list(&path));
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400">
<polygon points="{room}" fill="ghostwhite" stroke="slategray" stroke-width="4"/>
<polyline points="{path}" fill="none" stroke="orangered"/>
<circle cx="{}" cy="{}" r="4" fill="orangered"/>
</svg>"#,
        start.x, start.y
    );
    std::fs::write("photon.svg", svg)
}
