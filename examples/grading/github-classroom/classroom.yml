# Goes in .github/workflows/ of the assignment's template, with suite.mjs and mips-run's .tgz in .github/.
name: Autograding Tests
on: [push, workflow_dispatch, repository_dispatch]
permissions:
  checks: write
  actions: read
  contents: read
jobs:
  run-autograding-tests:
    runs-on: ubuntu-latest
    if: github.actor != 'github-classroom[bot]'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install --global ./.github/mips-run-*.tgz
      - name: Grade
        id: grade
        run: |
          mips-run grade .github/suite.mjs . --json "$RUNNER_TEMP/grade.json" || [ $? = 5 ]
          node -e '
            const [{ verdict, points, cases }] = require(process.argv[1]).submissions;
            const status = (verdict) => (verdict === "passed" ? "pass" : "fail");
            const tests = cases.map(({ name, verdict, score }) => ({ name, status: status(verdict), score, line_no: 0 }));
            const result = { version: 1, status: status(verdict), max_score: points, tests };
            console.log("result=" + Buffer.from(JSON.stringify(result)).toString("base64"));
          ' "$RUNNER_TEMP/grade.json" >> "$GITHUB_OUTPUT"
      - uses: classroom-resources/autograding-grading-reporter@v1
        env:
          GRADE_RESULTS: ${{ steps.grade.outputs.result }}
        with:
          runners: grade
