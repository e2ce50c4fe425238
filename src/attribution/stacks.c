#include "attribution/stacks.h"

#include <string.h>

#include "base/text.h"

/* The profiler cuts sys.path off the names of traced frames, so these are known by their first part. */
static const char libraries[] =
	"torch torch_npu torchair torchvision triton numpy PIL subprocess.py shutil.py tempfile.py pathlib.py "
	"pathlib hashlib.py traceback.py linecache.py tokenize.py codecs.py ast.py ssl.py gzip.py zipfile.py "
	"tarfile.py sysconfig.py string.py heapq.py uuid.py datetime.py re ctypes encodings http urllib "
	"multiprocessing concurrent asyncio logging json "
	"importlib collections threading.py queue.py selectors.py contextlib.py typing.py functools.py "
	"os.py abc.py enum.py copy.py pickle.py socket.py weakref.py _weakrefset.py runpy.py warnings.py "
	"inspect.py re.py random.py hmac.py dataclasses.py _collections_abc.py posixpath.py genericpath.py";

static bool frame_has(const char *frame, size_t length, const char *part)
{
	return memmem(frame, length, part, strlen(part)) != NULL;
}

static bool starts_with_library(const char *frame)
{
	size_t first_part = strcspn(frame, "/(");
	const char *rest = libraries;

	for (;;) {
		const char *library;
		size_t length = next_item(&rest, &library);
		if (!length)
			return false;
		if (length == first_part && memcmp(library, frame, length) == 0)
			return true;
	}
}

bool is_user_frame(const char *frame, size_t length)
{
	if (!frame_has(frame, length, ".py("))
		return false;

	bool installed = frame_has(frame, length, "-packages/") || frame_has(frame, length, "/lib/python");
	return !installed && !starts_with_library(frame);
}

const char *frame_without_line(const char *frame, struct text_pool *pool)
{
	const char *line = strstr(frame, ".py(") + strlen(".py");

	return intern_format(pool, "%.*s%s", (int)(line - frame), frame, line + strcspn(line, ":"));
}

size_t next_frame(const char **stack, const char **frame)
{
	*frame = *stack + strspn(*stack, "; \r\n");
	size_t length = strcspn(*frame, ";");
	*stack = *frame + length;
	return length;
}

const char *user_frame_in(const char *stack, struct text_pool *pool)
{
	for (;;) {
		const char *frame;
		size_t length = next_frame(&stack, &frame);
		if (!length)
			return NULL;
		if (!is_user_frame(frame, length))
			continue;

		const char *slash = memrchr(frame, '/', length);
		const char *name = slash ? slash + 1 : frame;
		return intern_bytes(pool, name, length - (size_t)(name - frame));
	}
}
