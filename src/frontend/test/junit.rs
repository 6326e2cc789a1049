//! Test results as JUnit XML.

use super::result::TestResult;
use crate::text::escape_html;

pub fn report(results: &[TestResult]) -> String {
    let failures = results.iter().filter(|result| result.failure().is_some()).count();
    let seconds: f64 = results.iter().map(|result| result.seconds).sum();
    let tests = results.len();
    let totals =
        format!(r#"name="b800" tests="{tests}" failures="{failures}" errors="0" time="{seconds:.3}""#);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n"
    );
    for result @ TestResult { name, output, seconds, .. } in results {
        let name = escape_html(name);
        xml += &format!("    <testcase classname=\"b800\" name=\"{name}\" time=\"{seconds:.3}\">\n");
        if let Some(failure) = result.failure().map(|error| escape_html(&error.to_string())) {
            let summary = failure.lines().next().unwrap_or_default();
            xml += &format!("      <failure message=\"{summary}\">{failure}</failure>\n");
        }
        if !output.is_empty() {
            xml += &format!("      <system-out>{}</system-out>\n", escape_html(output));
        }
        xml += "    </testcase>\n";
    }
    xml + "  </testsuite>\n</testsuites>\n"
}
