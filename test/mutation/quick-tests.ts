// The tests that each mutant meets, quickest first. Simulations and property tests are left out.
import '../gate/check.test';
import '../gate/stopping.test';
import '../gate/wrong-passes.test';
import '../gate/findings.test';
import '../gate/edges.test';
import '../gate/people.test';
import '../gate/labels.test';
import '../gate/rules.test';
import '../gate/figures.test';
import '../stats/agreement.test';
import '../stats/reference-values.test';
import '../stats/planning.test';
import '../stats/compare-pass-rates.test';
import '../stats/bootstrap.test';
