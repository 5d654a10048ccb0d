def test_the_jvm_starts_in_the_background_and_a_scheme_needs_no_heavy_library(run):
    script = """
        import sys
        jvm.start_soon()
        from wekabridge.bridge import arff, evaluation, models, schemes, texts
        print(schemes.canonical("J48", "classifier"), *{"scipy", "sklearn", "numba"} & set(sys.modules))
    """
    assert run(script) == "weka.classifiers.trees.J48 -C 0.25 -M 2"


def test_a_program_may_end_while_the_jvm_is_starting(run):
    assert run("jvm.start_soon(); print('done')") == "done"
