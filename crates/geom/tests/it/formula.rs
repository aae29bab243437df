use chunkwright_geom::formula::*;
use chunkwright_geom::*;
use proptest::prelude::*;

use crate::model::*;

pub(crate) const INPUTS: [&str; 3] = ["x", "y", "z"];

/// The value, and x, y and z afterwards, from x = 1, y = 2 and z = 3.
fn run(text: &str) -> (f64, Vec<f64>) {
    let formula =
        Formula::parse(text, &INPUTS).unwrap_or_else(|error| panic!("{text:.80}: {error}"));
    let mut evaluator = formula.evaluator(Seed(0));
    (evaluator.run(ORIGIN, &[1.0, 2.0, 3.0], &mut || false).unwrap(), evaluator.inputs().to_vec())
}

/// The values along a line of blocks.
pub(crate) fn series(text: &str, seed: u64) -> Vec<f64> {
    let formula = Formula::parse(text, &INPUTS).unwrap();
    let mut evaluator = formula.evaluator(Seed(seed));
    (-2000..2000)
        .map(|x| at(x, 5, -7))
        .map(|pos| evaluator.run(pos, &Frame::RAW.point(pos), &mut || false).unwrap())
        .collect()
}

pub(crate) fn assert_values(cases: &[(&str, f64)]) {
    for &(text, expected) in cases {
        let value = run(text).0;
        assert!((value - expected).abs() < 1e-12, "{text:.80} gave {value}");
    }
}

#[test]
fn operators_are_worldedits() {
    assert_values(&[
        ("-2^2", 4.0),
        ("2^3^2", 64.0),
        ("2**-1", 0.5),
        ("-7%3", -1.0),
        ("7/2", 3.5),
        ("1+2*3^2", 19.0),
        ("8-3-2", 3.0),
        ("1<<2+1", 8.0),
        ("-16>>2", -4.0),
        ("~5", -6.0),
        ("-3!+0!", -5.0),
        ("3!=3", 0.0),
        ("3! == 6", 1.0),
        ("1<2==2>=1", 1.0),
        ("0.1+0.2==0.3", 0.0),
        ("0.1+0.2~=0.3", 1.0),
        ("1~=1.001", 0.0),
        ("!-1", 1.0),
        ("!5", 0.0),
        ("5&&7", 1.0),
        ("-1||0", 0.0),
        ("1||0&&0", 1.0),
        ("0||3", 1.0),
        ("1--1", 2.0),
        ("x--y", 3.0),
        ("1.5e2+.5+1e-1", 150.6),
        ("\tx +\r\ny ", 3.0),
    ]);
}

#[test]
fn functions_are_worldedits() {
    assert_values(&[
        ("round(-2.5)", -2.0),
        ("round(2.5)", 3.0),
        ("rint(2.5)", 2.0),
        ("log(e)+ln(e^2)", 3.0),
        ("log10(1000)", 3.0),
        ("floor(-1.5)*ceil(1.5)", -4.0),
        ("min(3,x,2)+max(1,z)", 4.0),
        ("atan2(1,0)*2/pi", 1.0),
        ("sqrt(16)+cbrt(-8)", 2.0),
        ("sin(pi/6)+cos(pi)+tan(pi/4)", 0.5),
        ("(asin(1)+acos(-1)+atan(1))/pi", 1.75),
        ("cosh(1)+sinh(1)-exp(1)", 0.0),
        ("tanh(1)*cosh(1)/sinh(1)", 1.0),
        ("abs(-3)+true+false", 4.0),
    ]);
}

#[test]
fn statements_give_their_last_value() {
    assert_values(&[
        ("r=2; R=5; R-r;", 3.0),
        ("a=b=4; a+=b; a*=2; a-=1; a/=3; a^=2; a%=7", 4.0),
        ("x+(x=5)+x", 11.0),
        ("x>1 ? 5 : y>1 ? 6 : 7", 6.0),
        ("a = -1 ? 5 : 6; a", 6.0),
        ("x ? 0 ? 1 : 2 : 3", 2.0),
        ("if (x>5) 9", 0.0),
        ("if (x>5) 1; else if (y>1) {2; 8} else 3", 8.0),
        ("if (1) if (0) 4; else 5", 5.0),
        ("if (1) {a=3} a+1", 4.0),
        ("if (0) {} else {}; 2", 2.0),
        ("if (x) return 7; 8", 7.0),
        ("x++ + x", 3.0),
        ("--y * y", 1.0),
    ]);
}

#[test]
fn inputs_are_read_back() {
    assert_eq!(run("swap(x,y); z--").1, [2.0, 1.0, 2.0]);
    assert_eq!(run("0 && (x=9); 1 || (y=9); x ? z=7 : z=8").1, [1.0, 2.0, 7.0]);
    assert_values(&[("rotate(x,y,pi/2); x*10+y", -19.0), ("5+rotate(x,y,1)+swap(x,z)", 5.0)]);
    let formula = Formula::parse("z=x", &INPUTS).unwrap();
    assert_eq!([0, 1, 2].map(|input| formula.uses(input)), [true, false, true]);
    assert_eq!(series("if (x<0) a=1; a", 0).iter().sum::<f64>(), 2000.0);
}

#[test]
fn errors_point_at_the_word() {
    for (text, word, message) in [
        ("", "", "expected a number, a name or `(`"),
        ("1 + * 2", "*", "expected a number, a name or `(`"),
        ("(1 + 2", "", "expected `)`"),
        ("1 ? 2 ; 3", ";", "expected `:`"),
        ("x × y", "×", "expected an operator or `;`"),
        ("1 }", "}", "expected an operator or `;`"),
        ("1 = 2", "=", "expected an operator or `;`"),
        ("3 + 2x", "2x", "`2x` is not a number"),
        ("2 * PI", "PI", "unknown variable `PI`; did you mean `pi`?"),
        ("radius = radius + 1", "radius", "unknown variable `radius`"),
        ("1 + sqr(2)", "sqr", "unknown function `sqr`; did you mean `sqrt`?"),
        ("atan2(1)", "atan2", "the call must have the form atan2(a, b)"),
        ("swap(x, y+1)", "swap", "the call must have the form swap(variable, variable)"),
        ("pi = 3", "pi", "`pi` is a constant and cannot be assigned"),
        ("1; break", "break", "`break` must be inside a loop or a switch"),
        ("switch (1) { case 1: continue }", "continue", "`continue` must be inside a loop"),
        ("case 1: 2", "case", "`case` must be inside a switch"),
        ("switch (1) { 2 }", "2", "expected `case` or `default`"),
        ("switch (1) { default: default: }", "default", "this switch already has a `default`"),
        ("do x++; until (1)", "until", "expected `while`"),
        ("for (1, 2) 3", ",", "expected `;`"),
        ("megabuf()", "megabuf", "the call must have the form megabuf(index[, value])"),
    ] {
        let error = Formula::parse(text, &INPUTS).unwrap_err();
        assert_eq!((&text[error.span.clone()], &*error.to_string()), (word, message));
    }
}

#[test]
fn long_chains_need_no_stack() {
    for (link, last, expected) in [
        ("-", "1", 1.0),
        ("+1", "", 16384.0),
        ("!", "1", 1.0),
        ("a=", "4", 4.0),
        ("1^", "1", 1.0),
        ("0?1:", "2", 2.0),
        ("if(0)1;else ", "3", 3.0),
        ("1;", "5", 5.0),
        ("1&&", "1", 1.0),
    ] {
        assert_values(&[(&(link.repeat(32768 / link.len()) + last), expected)]);
    }
}

#[test]
fn nesting_is_limited() {
    for (open, close) in [
        ("(", ")"),
        ("{", "}"),
        ("abs(", ")"),
        ("1?", ":0"),
        ("if(1)", ""),
        ("for(i=1,1)", ""),
        ("switch(1){default:", "}"),
        ("0||1&&1==1<2<<1+1*1^(", ")"),
    ] {
        let nested = |depth: usize| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        assert_values(&[(&nested(NESTING_LIMIT), 1.0)]);
        assert_eq!(
            Formula::parse(&nested(NESTING_LIMIT + 1), &[]).unwrap_err().problem,
            Problem::TooDeep
        );
    }
}

#[test]
fn random_depends_on_seed_and_position() {
    assert_eq!(series("random()", 1), series("random()", 1));
    assert_ne!(series("random()", 1), series("random()", 2));
    let share = |text| series(text, 1).iter().sum::<f64>() / 4000.0;
    assert_eq!(share("r=random(); r>=0 && r<1 && r!=random()"), 1.0);
    assert_eq!(share("r=randint(4); r==0 || r==1 || r==2 || r==3"), 1.0);
    assert!((share("randint(4)==3") - 0.25).abs() < 0.03);
}

#[test]
fn noise_is_smooth_and_lies_between_0_and_1() {
    for call in
        ["perlin(s,x,y,z,0.03,3,0.5)", "ridgedmulti(s,x,y,z,0.03,2)", "voronoi(s,x,y,z,0.03)"]
    {
        let values = series(&format!("s=1; {call}"), 0);
        assert!(values.iter().all(|value| (0.0..=1.0).contains(value)));
        assert!(
            values.iter().any(|&value| value < 0.35) && values.iter().any(|&value| value > 0.65),
            "{call}"
        );
        assert!(
            values.windows(2).map(|pair| (pair[0] - pair[1]).abs()).sum::<f64>() < 0.05 * 4000.0,
            "{call}"
        );
        assert_ne!(values, series(&format!("s=2; {call}"), 0));
        assert!((0.0..=1.0).contains(&run(&format!("s=1e99; x=-1e300; y=3e9; {call}")).0));
        assert!(run(&format!("s=0; x=1/0; {call}")).0.is_nan());
    }
}

#[test]
fn frames_scale_the_selection() {
    let selection = Bounds::new(at(-10, 64, 0), at(-1, 64, 4));
    assert_eq!(
        [selection.min, selection.max].map(|pos| Frame::unit(selection).point(pos)),
        [[-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]]
    );
    assert_eq!(Frame::centred(selection).point(selection.max), [4.5, 0.0, 2.0]);
    assert_eq!(Frame::around(at(1, 60, 1)).point(selection.max), [-2.0, 4.0, 3.0]);
    for frame in [Frame::RAW, Frame::unit(selection), Frame::centred(selection)] {
        assert!(selection.positions().all(|pos| frame.block(frame.point(pos)) == Some(pos)));
        assert_eq!(frame.block([f64::NAN, 0.0, 0.0]), None);
    }
}

const WORDS: &str = "x y a 1 2.5 1e999 é ( ) ( ) { } , ; ? : = += + - - ! ~ ^ << && || if else return min( swap( rotate( random( voronoi( while(x) do for( for(a=1,3) switch(x){ case default: break; continue; megabuf(";

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn any_words_are_run_or_pointed_at(words in prop::collection::vec(prop::sample::select(Vec::from_iter(WORDS.split(' '))), 0..8)) {
        let text = words.concat();
        match Formula::parse(&text, &INPUTS) {
            Err(error) => assert!(text.get(error.span).is_some()),
            Ok(formula) => {
                let mut evaluator = formula.evaluator(Seed(0));
                let [first, second] = [(); 2].map(|()| evaluator.run(ORIGIN, &[1.0], &mut || false).map(f64::to_bits).ok());
                assert_eq!(first, second);
            }
        }
    }
}
