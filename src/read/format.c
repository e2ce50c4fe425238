#include "read/format.h"

#include "base/ascii.h"
#include "base/number.h"
#include "base/text.h"

const struct file_format *const file_formats[FILE_KIND_COUNT] = {
#define FILE_FORMAT(kind, entry) [kind] = &(entry),
#include "read/formats.def"
#undef FILE_FORMAT
};

/* Every name starts with the empty stem, and any longer stem wins over it. */
const struct file_format other_csv_format = {
	.name = "csv",
	.family = FAMILY_COUNT,
	.stem = "",
	.extension = ".csv",
};

const char *file_kind_name(enum file_kind kind)
{
	return file_formats[kind]->name;
}

bool file_kind_is_foreign(enum file_kind kind)
{
	return file_formats[kind]->foreign;
}

int compare_listed_order(enum file_kind a, enum file_kind b)
{
	return compare_integers(a, b);
}

ptrdiff_t length_before_extension(const char *name, const char *extension)
{
	size_t length = strlen(name);
	if (ends_with(name, ".gz"))
		length -= strlen(".gz");

	size_t extension_length = strlen(extension);
	if (length <= extension_length)
		return -1;

	size_t before = length - extension_length;
	return ascii_ncasecmp(name + before, extension, extension_length) == 0 ? (ptrdiff_t)before : -1;
}

bool path_is_csv(const char *path)
{
	return length_before_extension(path, ".csv") >= 0;
}
