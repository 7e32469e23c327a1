from pybash import Bash


def test_truncate_starts_from_the_size_of_a_file_that_was_not_loaded_yet():
    bash = Bash()
    bash.fs.write_lazy("/f", lambda: "text")
    assert bash.exec("truncate -s +1 /f; cat /f").stdout == "text\0"
