"""lit's shell format, in which a test that is unsupported fails in CI."""

import os

import lit.formats
import lit.Test


class StrictShTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        result = super().execute(test, lit_config)
        if result.code == lit.Test.UNSUPPORTED and os.environ.get("CI") == "true":
            return lit.Test.Result(lit.Test.FAIL, f"unsupported in CI: {result.output}")
        return result
