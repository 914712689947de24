"""What a user does on several screens."""


def drop(page, files):
    """Give the drop zone files, as a mapping from name to content."""
    page.get_by_label("Choose files").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )


def choose(page, field, option):
    page.get_by_role("combobox", name=field, exact=True).click()
    page.get_by_role("listbox").get_by_role("option", name=option, exact=True).click()
