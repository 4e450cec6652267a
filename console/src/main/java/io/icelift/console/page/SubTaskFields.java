package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.padded;

import io.icelift.console.web.Visit;
import j2html.tags.DomContent;

/** The columns of a sub-task's row, in three groups, with what each means. */
final class SubTaskFields {
  private SubTaskFields() {}

  static DomContent rows(Visit visit, RowForm form, String mainDatasource) {
    return card(
        visit.say("What to load"),
        NOTHING,
        padded(
            box(
                "fields",
                form.name(
                    "sub_code",
                    visit.say("Name"),
                    visit.say("Unique in its main task. The watermark is kept under it.")),
                form.picker(
                    "source_db",
                    visit.say("Datasource"),
                    mainDatasource.isBlank()
                        ? visit.say("Blank for work within the lake.")
                        : visit.say("Blank for the main task's, {0}.", mainDatasource),
                    "datasources"),
                form.picker(
                    "source_table",
                    visit.say("Source table"),
                    visit.say("table or db.table, or a lake table with its catalog."),
                    "tables"),
                form.line(
                    "target_table",
                    visit.say("Target table"),
                    visit.say("catalog.namespace.table. Created if it is missing."))),
            form.code(
                "custom_sql",
                "SQL",
                visit.say(
                    "Blank copies the table. A condition filters it. A query may join tables, and reads this run's rows as ${source}. ${biz_date} is the business date."),
                "text/x-sparksql"),
            form.code(
                "options",
                visit.say("Options"),
                visit.say(
                    "YAML or JSON, such as lookback: 10m, mask: {phone: phone} or checks: [{not_null: id}]."),
                "yaml")));
  }

  static DomContent writing(Visit visit, RowForm form) {
    return card(
        visit.say("How to write"),
        NOTHING,
        padded(
            box(
                "fields",
                form.picker(
                    "incr_field",
                    visit.say("Increment"),
                    visit.say("Grows with every change. Blank reads all rows."),
                    "columns"),
                form.picker(
                    "key_fields",
                    visit.say("Key"),
                    visit.say("Blank for the source's primary key."),
                    "columns"),
                form.choice(
                    "write_mode",
                    visit.say("Write mode"),
                    visit.say("Follows from the increment and the key."),
                    "",
                    visit.say("Automatic"),
                    "replace",
                    "replace",
                    "upsert",
                    "upsert",
                    "append",
                    "append",
                    "snapshot",
                    "snapshot"),
                form.line(
                    "partition_by",
                    visit.say("Partitions"),
                    visit.say("Such as day(created_at), bucket(16, id).")))));
  }

  static DomContent running(Visit visit, RowForm form) {
    return card(
        visit.say("When to run"),
        NOTHING,
        padded(
            box(
                "fields",
                form.choice(
                    "task_status",
                    visit.say("State"),
                    visit.say("One that is off is left out of runs."),
                    "1",
                    visit.say("On"),
                    "0",
                    visit.say("Off")),
                form.line("sort_order", visit.say("Order"), visit.say("Lower runs first.")),
                form.line(
                    "depends_on",
                    visit.say("After"),
                    visit.say("Sub-tasks that must succeed first, with commas.")),
                form.choice(
                    "fail_fast",
                    visit.say("On failure"),
                    visit.say("Its dependants are skipped either way."),
                    "0",
                    visit.say("Others go on"),
                    "1",
                    visit.say("Stop the run")),
                form.picker(
                    "processor",
                    visit.say("Processor"),
                    visit.say("Usually blank. A class name takes an admin."),
                    "processors"))));
  }
}
