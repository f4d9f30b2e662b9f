//! What needs no other library to judge it. The Python package's tests hold the rest against OpenCV.

use radixel_shapes::*;

fn drawn(side: usize, style: Style, draw: impl FnOnce(&mut Pen<'_>)) -> Vec<u8> {
    let mut mask = vec![0; side * side];
    draw(&mut Canvas::new(&mut mask, side, 1).unwrap().pen(&[1], style).unwrap());
    mask
}

#[test]
fn a_full_mask_has_one_contour_and_an_empty_one_none() {
    let full = Contours::corners(&[1; 12], 4, Retrieval::Tree).unwrap();
    assert_eq!(Vec::from_iter(full.iter()), [[[0, 0], [0, 2], [3, 2], [3, 0]]]);
    assert_eq!(full.hierarchy(), [Links::default()]);
    assert!(Contours::pixels(&[0; 12], 4, Retrieval::List).unwrap().is_empty());
    assert!(Contours::pixels(&[], 4, Retrieval::List).unwrap().is_empty());
}

#[test]
fn filled_contours_give_their_mask_back() {
    let random = &mut fastrand::Rng::with_seed(0);
    for share in 1..10 {
        let mask: Vec<_> = (0..50 * 50).map(|_| u8::from(random.u8(..10) < share)).collect();
        let contours = Contours::corners(&mask, 50, Retrieval::List).unwrap();
        assert_eq!(drawn(50, Style::default(), |pen| pen.fill_polygons(contours.iter())), mask);
    }
}

#[test]
fn rings_nest_as_deep_as_the_mask_allows() {
    let rings = |pen: &mut Pen<'_>| {
        (0..500).step_by(2).for_each(|inset| pen.rectangle([inset; 2], [1000 - inset; 2]))
    };
    let mask = drawn(1001, Style::default(), rings);
    let find = |retrieval| Contours::corners(&mask, 1001, retrieval).unwrap();
    let tree = find(Retrieval::Tree);
    assert_eq!((tree.len(), find(Retrieval::External).len()), (500, 1));
    for (index, links) in tree.hierarchy().iter().enumerate() {
        assert_eq!(links.parent, index.checked_sub(1));
        assert_eq!(signed_area(&tree[index]) > 0.0, index % 2 == 1);
    }
}

#[test]
fn enclosures_of_many_points_on_a_circle() {
    let turned = |step| f64::from(step) * std::f64::consts::TAU / 100_000.0;
    let points: Vec<_> = (0..100_000)
        .map(turned)
        .map(|angle| [5.0 + 9.0 * angle.cos(), 9.0 * angle.sin()])
        .collect();
    let (circle, rect) = (min_enclosing_circle(&points), min_area_rect(&points));
    let errors = [
        circle.radius - 9.0,
        circle.center[0] - 5.0,
        circle.center[1],
        rect.size[0] - 18.0,
        rect.size[1] - 18.0,
    ];
    assert!(errors.iter().all(|error| error.abs() < 1e-6), "{circle:?} {rect:?}");
    assert_eq!(convex_hull(&points, Winding::Clockwise).len(), points.len());
}

/// It would overflow, or never end, if a shape's cost followed its size.
#[test]
fn shapes_may_reach_the_ends_of_the_plane() {
    let (least, most) = (i32::MIN, i32::MAX);
    let random = &mut fastrand::Rng::with_seed(0);
    for line_type in [LineType::FourConnected, LineType::EightConnected, LineType::Antialiased] {
        for (thickness, shift) in [(1, 0), (1, 16), (3, 0), (u16::MAX, 0), (3, 5)] {
            let style = Style { thickness, line_type, shift };
            assert_eq!(drawn(8, style, |pen| pen.fill_rectangle([least; 2], [most; 2])), [1; 64]);
            assert_eq!(drawn(8, style, |pen| pen.fill_circle([0; 2], u32::MAX)), [1; 64]);
            for _ in 0..20 {
                let points = [(); 4].map(|()| {
                    [(); 2].map(|()| [least, most, 3, random.i32(..)][random.usize(..4)])
                });
                let ellipse = Ellipse {
                    center: points[0],
                    radii: points[1].map(i32::cast_unsigned),
                    angle: most,
                    arc: points[2],
                };
                drawn(8, style, |pen| {
                    pen.polygon(&points);
                    pen.fill_convex(&points);
                    pen.fill_polygons([points]);
                    pen.circle(points[0], ellipse.radii[0]);
                    pen.fill_ellipse(ellipse);
                    pen.text("far", points[0], Font::new(20.0).unwrap());
                });
            }
        }
    }
    let across = drawn(3, Style::default(), |pen| pen.line([least, 1], [most, 1]));
    assert_eq!(across, [0, 0, 0, 1, 1, 1, 0, 0, 0]);
}

#[test]
fn a_canvas_leaves_the_gaps_between_its_rows() {
    let mut values = [7.0_f32; 10];
    let style = Style { line_type: LineType::Antialiased, ..Style::default() };
    let mut canvas = Canvas::with_stride(&mut values, [2, 2], 2, 6).unwrap();
    canvas.pen(&[0.5, -1.0], style).unwrap().fill_circle([0, 0], 9);
    assert_eq!(values, [0.5, -1.0, 0.5, -1.0, 7.0, 7.0, 0.5, -1.0, 0.5, -1.0]);
}

#[test]
fn bad_arguments_are_errors() {
    let mut values = [0_u8; 12];
    assert!(Contours::corners(&values, 5, Retrieval::List).is_err());
    assert!(Contours::corners(&values, 0, Retrieval::List).is_err());
    assert!(Canvas::with_stride(&mut values, [4, 3], 1, 5).is_err());
    assert!(Canvas::with_stride(&mut values, [4, 2], 1, 3).is_err());
    assert!(Font::new(f32::NAN).is_err());
    let mut canvas = Canvas::new(&mut values, 2, 3).unwrap();
    assert_eq!(
        canvas.pen(&[1], Style::default()).unwrap_err().to_string(),
        "a colour needs 3 value(s), and not 1"
    );
    assert!(canvas.pen(&[1; 3], Style { shift: 17, ..Style::default() }).is_err());
}
