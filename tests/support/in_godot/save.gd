extends "job.gd"
## Saves the scene that is open in the editor, as Ctrl+S does.


func run() -> bool:
	var editor := Engine.get_singleton("EditorInterface")
	while editor.get_resource_filesystem().is_scanning() or editor.get_edited_scene_root() == null:
		await process_frame
	editor.save_scene_as(editor.get_edited_scene_root().scene_file_path, false)
	return true
