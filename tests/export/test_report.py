def test_the_report_shows_levels_models_and_warnings_as_text(project):
    project.replace("FubenBase.txt", "Winter Terrace", "<script>$x</script>")
    project.replace("sn01/sn01.des", '"Trap01"', '"<img src=x>"')
    project.must_build("report")
    page = (project.out / "report/index.html").read_text("utf-8")
    assert page.count("data:image/jpeg") == 2 + 4
    assert "&lt;script&gt;$x" in page
    assert "&lt;img src=x&gt;" in page
    assert "<script" not in page
    assert "<img src=x" not in page
