/* The blind figures of the docs follow from the recorded predictions and the measurements. */
#include "tests/support/command.h"
#include "tests/support/paths.h"
#include "validate/compare.h"
#include "workloads/read/load.h"

#include <criterion/criterion.h>

/* Asserts that the page has a row with the count of the tagged cases, `about` and their errors. */
static void assert_stated(const char *tag, const char *page, const char *about)
{
    g_autofree char *name = g_strdup_printf("validate/corpus/predictions/%s.json", tag);
    g_autofree char *path = source_path(name);
    g_autoptr(json_t) file = json_read(path, NULL);
    const json_t *predictions = json_at(file, "predicted_us");
    g_autoptr(Measurements) measurements =
        measurements_load(SOURCE_FOLDER "/validate/corpus/measured/h100.json", NULL);
    g_autoptr(GPtrArray) cases = cases_matching(measurements, (const char *[]){tag, NULL});
    cr_assert_eq(cases->len, json_object_size(predictions));

    g_autoptr(GArray) errors = g_array_new(false, false, sizeof(CaseError));
    for (unsigned i = 0; i < cases->len; i++) {
        const MeasuredCase *measured = cases->pdata[i];
        const CaseError error = {.simulated_us = json_get_figure(predictions, measured->name),
                                 .measured_us = measured_us(measured->json, false)};
        g_array_append_val(errors, error);
    }
    Validation validation = {.cases = errors};
    validation_summarise(&validation);

    g_autofree char *page_path = source_path(page);
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(page_path, &text, NULL, NULL));
    g_autofree char *row =
        g_strdup_printf("| %u kernels%s | **%.1f%%** mean error, median %.1f%%", cases->len, about,
                        100 * validation.mean, 100 * validation.median);
    cr_assert(strstr(text, row), "%s lacks: %s", page, row);
}

Test(validate_predictions, the_recorded_ones_give_the_headline_error)
{
    assert_stated("untried", "README.md", ", predicted before they were measured on an H100");
}

Test(validate_predictions, the_recorded_ones_give_the_error_of_each_set)
{
    assert_stated("untried", "docs/accuracy.md", ", tagged `untried`");
    assert_stated("unseen", "docs/accuracy.md", ", tagged `unseen`");
    assert_stated("everyday", "docs/accuracy.md", ", tagged `everyday`");
    assert_stated("blind", "docs/accuracy.md", ", tagged `blind`");
    assert_stated("predicted", "docs/accuracy.md", ", tagged `predicted`");
}
