#pragma once

#include "ui/dialogues.h"
#include "ui/panels/toasts.h"
#include "ui/presenter/presenter.h"

namespace gpulab {

// Menus are made anew for each use. Their actions refer to these arguments.
Action galleryAction(Shell& shell, Navigator& navigator);
Action courseAction(Shell& shell, Navigator& navigator);
Action presentAction(Shell& shell, Navigator& navigator, Presenter& presenter);
Menu fileMenu(Shell& shell, const Settings& settings, Navigator& navigator, Dialogues& dialogues);
Menu editMenu(Shell& shell, Navigator& navigator, Presenter& presenter);
Menu viewMenu(Shell& shell, Settings& settings, Navigator& navigator, Dialogues& dialogues,
              Presenter& presenter, Toasts& toasts);
Menu lessonMenu(Shell& shell, const Settings& settings, Navigator& navigator, Dialogues& dialogues);
Menu runMenu(Shell& shell, Navigator& navigator, Dialogues& dialogues);
Menu graphMenu(Shell& shell, LessonSession& session);
Menu exportMenu(Shell& shell, Navigator& navigator);
Menu helpMenu(Shell& shell, Navigator& navigator);

/// Cuts the bar with the menus and the toolbar off the box.
void drawTopBar(Shell& shell, Navigator& navigator, Dialogues& dialogues, Presenter& presenter,
                std::vector<Menu> menus, Box& box);
/// The menus' entries, and the tasks, files and lessons.
std::vector<Command> paletteCommands(Shell& shell, Navigator& navigator, const std::vector<Menu>& menus);

} // namespace gpulab
